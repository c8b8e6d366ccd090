// The ray-tracing pipeline of trace.glsl.
#pragma once

#include "context.h"

namespace twinlight::bench::vulkan {

/// The shaders' push constants.
struct Job {
  VkDeviceAddress top_level, rays, hits;
  u32 count;
};

class Pipeline {
 public:
  /// For shadow rays, it stops at the first hit and has no closest-hit shader.
  Pipeline(const Context& context, bool is_shadow);

  /// Returns the milliseconds. `width` is that of the launch, in whole tiles of 8; 0 launches one row.
  double trace(const Job& job, u32 width) const;

 private:
  const Context* context_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
  Buffer binding_table_;
};

}  // namespace twinlight::bench::vulkan
