// The tables behind a LightSampler.
#pragma once

#include "shading/device_scene.h"
#include "trace/light_sampler.h"

namespace twinlight {

class LightTables {
 public:
  LightTables(Device& device, const DeviceScene& scene);

  const LightSampler& sampler() const { return sampler_; }

 private:
  // Each returns the luminous power that the lights it tabulated send into the scene.
  double tabulate_emitters(Device& device, const DeviceScene& scene);
  double tabulate_environment(Device& device, const DeviceScene& scene);

  Workspace arrays_;
  LightSampler sampler_ = {};
};

}  // namespace twinlight
