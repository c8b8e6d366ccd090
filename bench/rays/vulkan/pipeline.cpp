#include "pipeline.h"

#include "core/math.h"
#include "trace_rchit.h"
#include "trace_rgen.h"
#include "trace_rmiss.h"

namespace twinlight::bench::vulkan {
namespace {

// Each stage is a group of its own.
enum Group : u8 { kGenerate, kMiss, kHit, kGroupCount };
constexpr VkShaderStageFlagBits kStages[] = {VK_SHADER_STAGE_RAYGEN_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR,
                                             VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR};
constexpr std::span<const u32> kCode[] = {trace_rgen, trace_rmiss, trace_rchit};
constexpr VkShaderStageFlags kAllStages = kStages[kGenerate] | kStages[kMiss] | kStages[kHit];

// The specification fixes the first, and lets no device ask for more than the second.
constexpr size_t kHandleBytes = 32, kGroupAlignment = 64;

VkRayTracingShaderGroupCreateInfoKHR group_of(VkRayTracingShaderGroupTypeKHR type, u32 general,
                                              u32 closest_hit) {
  return {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
          .type = type,
          .generalShader = general,
          .closestHitShader = closest_hit,
          .anyHitShader = VK_SHADER_UNUSED_KHR,
          .intersectionShader = VK_SHADER_UNUSED_KHR};
}

Owned<VkPipeline> create_pipeline(const Context& context, VkPipelineLayout layout, VkBool32 is_shadow) {
  const VkSpecializationMapEntry constant = {.constantID = 0, .size = sizeof(is_shadow)};
  const VkSpecializationInfo specialization = {1, &constant, sizeof(is_shadow), &is_shadow};
  Owned<VkShaderModule> modules[kGroupCount];
  VkPipelineShaderStageCreateInfo stages[kGroupCount];
  for (u32 i = 0; i < kGroupCount; ++i) {
    modules[i] = context.create(vkCreateShaderModule, vkDestroyShaderModule,
                                {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                 .codeSize = kCode[i].size_bytes(),
                                 .pCode = kCode[i].data()});
    stages[i] = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                 .stage = kStages[i],
                 .module = modules[i].get(),
                 .pName = "main",
                 .pSpecializationInfo = &specialization};
  }
  const VkRayTracingShaderGroupCreateInfoKHR groups[] = {
      group_of(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, kGenerate, VK_SHADER_UNUSED_KHR),
      group_of(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, kMiss, VK_SHADER_UNUSED_KHR),
      group_of(VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, VK_SHADER_UNUSED_KHR,
               is_shadow ? VK_SHADER_UNUSED_KHR : u32(kHit))};
  const VkRayTracingPipelineCreateInfoKHR info = {
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .flags = VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR,
      .stageCount = is_shadow ? kHit : kGroupCount,
      .pStages = stages,
      .groupCount = kGroupCount,
      .pGroups = groups,
      .maxPipelineRayRecursionDepth = 1,
      .layout = layout};
  VkPipeline pipeline = nullptr;
  const auto create = TL_VK_FUNCTION(context, vkCreateRayTracingPipelinesKHR);
  check(create(context.device(), nullptr, nullptr, 1, &info, nullptr, &pipeline));
  return context.own(pipeline, vkDestroyPipeline);
}

}  // namespace

Pipeline::Pipeline(const Context& context, bool is_shadow) : context_(&context) {
  const VkPushConstantRange constants = {kAllStages, 0, sizeof(Job)};
  layout_ = context.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                           {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                            .pushConstantRangeCount = 1,
                            .pPushConstantRanges = &constants});
  pipeline_ = create_pipeline(context, layout_.get(), is_shadow);

  std::byte table[kGroupCount * kGroupAlignment] = {};
  const auto get_handles = TL_VK_FUNCTION(context, vkGetRayTracingShaderGroupHandlesKHR);
  for (u32 i = 0; i < kGroupCount; ++i)
    check(get_handles(context.device(), pipeline_.get(), i, 1, kHandleBytes, table + i * kGroupAlignment));
  binding_table_ = context.upload(table);
}

double Pipeline::trace(const Job& job, u32 width) const {
  const auto region = [&](Group group) {
    return VkStridedDeviceAddressRegionKHR{binding_table_.address + group * kGroupAlignment, kHandleBytes,
                                           kHandleBytes};
  };
  const VkStridedDeviceAddressRegionKHR generate = region(kGenerate), miss = region(kMiss),
                                        hit = region(kHit), callable = {};
  const u32 height = width ? 4 * divide_up(job.count, 4 * width) : 1;
  const auto record_trace = TL_VK_FUNCTION(*context_, vkCmdTraceRaysKHR);
  return context_->run([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline_.get());
    vkCmdPushConstants(commands, layout_.get(), kAllStages, 0, sizeof(job), &job);
    record_trace(commands, &generate, &miss, &hit, &callable, width ? width : job.count, height, 1);
  });
}

}  // namespace twinlight::bench::vulkan
