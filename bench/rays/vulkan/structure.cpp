#include "structure.h"

namespace twinlight::bench::vulkan {
namespace {

Structure build(const Context& context, VkGeometryTypeKHR type, VkAccelerationStructureGeometryDataKHR data,
                u32 count, VkBuildAccelerationStructureFlagsKHR preference) {
  const VkAccelerationStructureGeometryKHR geometry = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
      .geometryType = type,
      .geometry = data,
      .flags = VK_GEOMETRY_OPAQUE_BIT_KHR};
  VkAccelerationStructureBuildGeometryInfoKHR job = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = type == VK_GEOMETRY_TYPE_INSTANCES_KHR ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                                     : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
      .flags = preference,
      .geometryCount = 1,
      .pGeometries = &geometry};
  VkAccelerationStructureBuildSizesInfoKHR sizes = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  const auto get_sizes = TL_VK_FUNCTION(context, vkGetAccelerationStructureBuildSizesKHR);
  get_sizes(context.device(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &job, &count, &sizes);

  Structure structure = {.storage = context.allocate(sizes.accelerationStructureSize)};
  structure.handle = context.create(TL_VK_FUNCTION(context, vkCreateAccelerationStructureKHR),
                                    TL_VK_FUNCTION(context, vkDestroyAccelerationStructureKHR),
                                    {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                     .buffer = structure.storage.handle.get(),
                                     .size = sizes.accelerationStructureSize,
                                     .type = job.type});
  const Buffer scratch = context.allocate(sizes.buildScratchSize);
  job.dstAccelerationStructure = structure.handle.get();
  job.scratchData.deviceAddress = scratch.address;
  const VkAccelerationStructureBuildRangeInfoKHR range = {.primitiveCount = count}, *ranges = &range;
  const auto record_build = TL_VK_FUNCTION(context, vkCmdBuildAccelerationStructuresKHR);
  structure.build_ms =
      context.run([&](VkCommandBuffer commands) { record_build(commands, 1, &job, &ranges); });

  const VkAccelerationStructureDeviceAddressInfoKHR built = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
      .accelerationStructure = structure.handle.get()};
  structure.address =
      TL_VK_FUNCTION(context, vkGetAccelerationStructureDeviceAddressKHR)(context.device(), &built);
  return structure;
}

}  // namespace

Structure build_bottom_level(const Context& context, std::span<const Triangle> triangles,
                             VkBuildAccelerationStructureFlagsKHR preference) {
  const auto count = u32(triangles.size());
  const Buffer vertices = context.upload(std::as_bytes(triangles));
  const VkAccelerationStructureGeometryTrianglesDataKHR soup = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
      .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
      .vertexData = {vertices.address},
      .vertexStride = sizeof(Vec3),
      .maxVertex = 3 * count - 1,
      .indexType = VK_INDEX_TYPE_NONE_KHR};
  return build(context, VK_GEOMETRY_TYPE_TRIANGLES_KHR, {.triangles = soup}, count, preference);
}

Structure build_top_level(const Context& context, const Structure& bottom) {
  const VkAccelerationStructureInstanceKHR instance = {
      .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
      .mask = 0xff,
      .flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR,
      .accelerationStructureReference = bottom.address};
  const Buffer buffer = context.upload(std::as_bytes(std::span(&instance, 1)));
  const VkAccelerationStructureGeometryInstancesDataKHR instances = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
      .data = {buffer.address}};
  return build(context, VK_GEOMETRY_TYPE_INSTANCES_KHR, {.instances = instances}, 1,
               VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR);
}

}  // namespace twinlight::bench::vulkan
