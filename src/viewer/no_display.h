// What both programs say where no window can open.
#pragma once

#include <filesystem>

#include "core/error.h"

namespace twinlight {

[[noreturn]] inline void fail_without_display(const std::filesystem::path& input,
                                              const std::string& cause = "there is no display") {
  throw DeviceError(cause + "; to write a picture instead, run: twinlight render " + input.string() +
                    " -o picture.png");
}

}  // namespace twinlight
