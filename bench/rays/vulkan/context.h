// A Vulkan device with ray-tracing pipelines, its objects and its memory. Failures throw DeviceError.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "compute/device_info.h"

/// The loader exports no function of an extension.
#define TL_VK_FUNCTION(context, name) \
  reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr((context).device(), #name))

namespace twinlight::bench::vulkan {

void check(VkResult result);

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

struct Buffer {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> handle;
  VkDeviceAddress address = 0;
  void* mapped = nullptr;  // only in the host's memory
};

/// Outlives all that it makes.
class Context {
 public:
  /// Takes the first device of that kind that can trace rays.
  explicit Context(DeviceKind kind);

  VkDevice device() const { return device_.get(); }
  std::string device_name() const { return properties_.deviceName; }

  template <class Handle>
  Owned<Handle> own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
    return {handle, [this, destroy](Handle dead) { destroy(device(), dead, nullptr); }};
  }

  template <class Info, class Handle>
  Owned<Handle> create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                       void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                       const std::type_identity_t<Info>& info) const {
    Handle handle = nullptr;
    check(make(device(), &info, nullptr, &handle));
    return own(handle, destroy);
  }

  /// Fit for every use that tracing has.
  Buffer allocate(size_t bytes, VkMemoryPropertyFlags place = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) const;
  Buffer upload(std::span<const std::byte> bytes) const;
  void download(const Buffer& buffer, std::span<std::byte> bytes) const;

  /// Runs the commands that `record` gives, waits, and returns their milliseconds by the device's clock.
  double run(const std::function<void(VkCommandBuffer)>& record) const;

 private:
  void copy(const Buffer& to, const Buffer& from, size_t bytes) const;

  Owned<VkInstance> instance_;
  VkPhysicalDeviceProperties properties_;
  VkPhysicalDeviceMemoryProperties memory_;
  Owned<VkDevice> device_;
  VkQueue queue_;
  Owned<VkCommandPool> command_pool_;
  VkCommandBuffer commands_;
  Owned<VkQueryPool> timestamps_;
};

}  // namespace twinlight::bench::vulkan
