// The tables behind a LightSampler.
#pragma once

#include "shading/device_scene.h"
#include "trace/light_sampler.h"

namespace twinlight {

class LightTables {
 public:
  LightTables(Device& device, const DeviceScene& scene, const EnvironmentSampler& environment,
              bool all_two_sided);

  const LightSampler& sampler() const { return sampler_; }
  /// Whether they also serve a frame with this setting.
  bool suits(bool all_two_sided) const {
    return all_two_sided == all_two_sided_ || sampler_.emitters.count == 0;
  }

 private:
  Workspace arrays_;
  LightSampler sampler_ = {};
  bool all_two_sided_;
};

}  // namespace twinlight
