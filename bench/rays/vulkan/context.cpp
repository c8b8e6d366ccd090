#include "context.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"

namespace twinlight::bench::vulkan {
namespace {

constexpr u32 kNvidia = 0x10de;
constexpr VkMemoryPropertyFlags kOnHost = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                          VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                          VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

// Vulkan's way to list things: one call for the count, and one for the items.
template <class Item, class Function, class... Arguments>
std::vector<Item> list(Function function, Arguments... arguments) {
  u32 count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  return items;
}

Owned<VkInstance> create_instance() {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS)
    throw DeviceError("no Vulkan driver was found");
  return {instance, [](VkInstance dead) { vkDestroyInstance(dead, nullptr); }};
}

VkPhysicalDevice choose_device(VkInstance instance, DeviceKind kind) {
  for (VkPhysicalDevice device : list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (kind == DeviceKind::cpu ? properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU
                                : properties.vendorID != kNvidia)
      continue;
    for (const auto& extension :
         list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr))
      if (std::string_view(extension.extensionName) == VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME)
        return device;
  }
  throw DeviceError("no Vulkan driver for this processor has ray-tracing pipelines");
}

u32 choose_queue_family(VkPhysicalDevice device) {
  const auto families = list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  for (u32 i = 0; i < families.size(); ++i)
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) && families[i].timestampValidBits > 0) return i;
  throw DeviceError("Vulkan has no compute queue with timestamps");
}

Owned<VkDevice> create_device(VkPhysicalDevice physical, u32 queue_family) {
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
      .bufferDeviceAddress = VK_TRUE};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
      .pNext = &addresses,
      .accelerationStructure = VK_TRUE};
  const VkPhysicalDeviceRayTracingPipelineFeaturesKHR pipelines = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
      .pNext = &structures,
      .rayTracingPipeline = VK_TRUE,
      .rayTraversalPrimitiveCulling = VK_TRUE};
  const char* extensions[] = {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                              VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                              VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = queue_family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &pipelines,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = std::size(extensions),
                                   .ppEnabledExtensionNames = extensions};
  VkDevice device = nullptr;
  check(vkCreateDevice(physical, &info, nullptr, &device));
  return {device, [](VkDevice dead) { vkDestroyDevice(dead, nullptr); }};
}

// The driver lists the better of two suitable types first.
u32 choose_memory_type(const VkPhysicalDeviceMemoryProperties& memory, u32 allowed,
                       VkMemoryPropertyFlags place) {
  for (u32 i = 0; i < memory.memoryTypeCount; ++i)
    if ((allowed >> i & 1) && (memory.memoryTypes[i].propertyFlags & place) == place) return i;
  throw DeviceError("Vulkan has no suitable memory");
}

}  // namespace

void check(VkResult result) {
  if (result != VK_SUCCESS) throw DeviceError("Vulkan failed with VkResult " + std::to_string(result));
}

Context::Context(DeviceKind kind) : instance_(create_instance()) {
  VkPhysicalDevice physical = choose_device(instance_.get(), kind);
  vkGetPhysicalDeviceProperties(physical, &properties_);
  vkGetPhysicalDeviceMemoryProperties(physical, &memory_);
  const u32 family = choose_queue_family(physical);
  device_ = create_device(physical, family);
  vkGetDeviceQueue(device(), family, 0, &queue_);
  command_pool_ = create(vkCreateCommandPool, vkDestroyCommandPool,
                         {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                          .queueFamilyIndex = family});
  const VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = command_pool_.get(),
                                                .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device(), &commands, &commands_));
  timestamps_ = create(vkCreateQueryPool, vkDestroyQueryPool,
                       {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                        .queryCount = 2});
}

Buffer Context::allocate(size_t bytes, VkMemoryPropertyFlags place) const {
  constexpr VkBufferUsageFlags kUses =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
      VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
  Buffer buffer;
  buffer.handle = create(vkCreateBuffer, vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = kUses});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device(), buffer.handle.get(), &needs);
  const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  buffer.memory = create(vkAllocateMemory, vkFreeMemory,
                         {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                          .pNext = &flags,
                          .allocationSize = needs.size,
                          .memoryTypeIndex = choose_memory_type(memory_, needs.memoryTypeBits, place)});
  check(vkBindBufferMemory(device(), buffer.handle.get(), buffer.memory.get(), 0));
  const VkBufferDeviceAddressInfo whole = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                           .buffer = buffer.handle.get()};
  buffer.address = vkGetBufferDeviceAddress(device(), &whole);
  if (place == kOnHost) check(vkMapMemory(device(), buffer.memory.get(), 0, bytes, 0, &buffer.mapped));
  return buffer;
}

Buffer Context::upload(std::span<const std::byte> bytes) const {
  const Buffer staging = allocate(bytes.size(), kOnHost);
  std::memcpy(staging.mapped, bytes.data(), bytes.size());
  Buffer buffer = allocate(bytes.size());
  copy(buffer, staging, bytes.size());
  return buffer;
}

void Context::download(const Buffer& buffer, std::span<std::byte> bytes) const {
  const Buffer staging = allocate(bytes.size(), kOnHost);
  copy(staging, buffer, bytes.size());
  std::memcpy(bytes.data(), staging.mapped, bytes.size());
}

void Context::copy(const Buffer& to, const Buffer& from, size_t bytes) const {
  const VkBufferCopy region = {.size = bytes};
  run([&](VkCommandBuffer commands) {
    vkCmdCopyBuffer(commands, from.handle.get(), to.handle.get(), 1, &region);
  });
}

double Context::run(const std::function<void(VkCommandBuffer)>& record) const {
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin));
  vkCmdResetQueryPool(commands_, timestamps_.get(), 0, 2);
  vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 0);
  record(commands_);
  vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 1);
  const VkMemoryBarrier written = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &written, 0,
                       nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands_));

  const VkSubmitInfo submit = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &submit, nullptr));
  check(vkQueueWaitIdle(queue_));
  u64 ticks[2];
  check(vkGetQueryPoolResults(device(), timestamps_.get(), 0, 2, sizeof(ticks), ticks, sizeof(u64),
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
  return 1e-6 * properties_.limits.timestampPeriod * double(ticks[1] - ticks[0]);
}

}  // namespace twinlight::bench::vulkan
