// Vulkan, through ray-tracing pipelines: the H100 has no ray queries.
#include <fmt/core.h>

#include <optional>

#include "peers.h"
#include "pipeline.h"
#include "structure.h"

namespace twinlight::bench::vulkan {
namespace {

struct Setting {
  const char* name;
  VkBuildAccelerationStructureFlagsKHR flags;
};

class Vulkan : public Tracer {
 public:
  Vulkan(const std::shared_ptr<const Context>& context, Setting setting, u32 image_width)
      : Tracer(fmt::format("Vulkan, {}", setting.name)),
        context_(context),
        setting_(setting),
        image_width_(image_width) {}

  double build(std::span<const Triangle> triangles) override {
    bottom_.emplace(build_bottom_level(*context_, triangles, setting_.flags));
    top_.emplace(build_top_level(*context_, *bottom_));
    return bottom_->build_ms;
  }

  void load(std::span<const Ray> rays, RayKind kind) override {
    rays_ = context_->upload(std::as_bytes(rays));
    hits_ = context_->allocate(rays.size() * sizeof(Hit));
    job_ = {top_->address, rays_.address, hits_.address, u32(rays.size())};
    pipeline_.emplace(*context_, kind == RayKind::shadow);
    choose_width();
  }

  double trace() override { return pipeline_->trace(job_, width_); }

  std::vector<Hit> hits() override {
    std::vector<Hit> hits(job_.count);
    context_->download(hits_, std::as_writable_bytes(std::span(hits)));
    return hits;
  }

 private:
  // The driver decides which rays run together by the launch's shape, so each likely one gets a trial.
  void choose_width() {
    double best_ms = kInfinity;
    for (const u32 width : {0u, 8u, image_width_}) {
      const double ms = std::min(pipeline_->trace(job_, width), pipeline_->trace(job_, width));
      if (ms < best_ms) {
        best_ms = ms;
        width_ = width;
      }
    }
    // Only the chosen shape's hits are to be checked.
    context_->run([&](VkCommandBuffer commands) {
      vkCmdFillBuffer(commands, hits_.handle.get(), 0, VK_WHOLE_SIZE, 0);
    });
  }

  std::shared_ptr<const Context> context_;
  Setting setting_;
  u32 image_width_;
  std::optional<Structure> bottom_, top_;
  Buffer rays_, hits_;
  Job job_ = {};
  std::optional<Pipeline> pipeline_;
  u32 width_ = 0;
};

}  // namespace

Tracers open(const PeerOptions& options) {
  // Compacting the tree would change no speed on the H100.
  constexpr Setting kSettings[] = {{"fast trace", VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR},
                                   {"fast build", VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_BUILD_BIT_KHR}};
  const auto context = std::make_shared<Context>(options.device);
  fmt::print("\nVulkan: {}\n", context->device_name());
  Tracers tracers;
  for (const Setting& setting : kSettings)
    tracers.push_back(std::make_unique<Vulkan>(context, setting, options.image_width));
  return tracers;
}

}  // namespace twinlight::bench::vulkan
