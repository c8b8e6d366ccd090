// The tables behind an EnvironmentSampler.
#pragma once

#include "compute/buffer.h"
#include "trace/lights/environment_sampler.h"

namespace twinlight {

/// The map is in the device's memory. The result lives as long as `arrays`.
EnvironmentSampler tabulate_environment(Device& device, const EnvironmentMap& map, Workspace& arrays);

}  // namespace twinlight
