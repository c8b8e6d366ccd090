// A GPU's load, temperature and power, from its driver.
#pragma once

#include <string>

namespace twinlight::viewer {

/// Such as "load 97%, 61 C, 310 W", without what the driver does not give. It may take a millisecond.
std::string read_sensors(int gpu);

}  // namespace twinlight::viewer
