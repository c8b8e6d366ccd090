// An array that owns memory on a device.
#pragma once

#include <span>

#include "compute/device.h"

namespace twinlight {

/// Kernels capture data(), never the buffer. It may be dropped while kernels that use it are still queued,
/// but must not outlive its device.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  /// The elements are not initialised.
  Buffer(Device& device, size_t count)
      : device_(&device),
        data_(count ? static_cast<T*>(device.allocate(count * sizeof(T))) : nullptr),
        count_(count) {}
  Buffer(Device& device, std::span<const T> values) : Buffer(device, values.size()) { upload(values); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (data_) device_->release(data_, count_ * sizeof(T));
  }

  T* data() const { return data_; }
  size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }

  /// Makes room for at least `count` elements and returns them. Growing loses the contents.
  T* reserve(Device& device, size_t count) {
    if (count > count_) {
      *this = {};
      *this = Buffer(device, count);
    }
    return data_;
  }

  /// Copies values to the front, making room as reserve() does.
  T* assign(Device& device, std::span<const T> values) {
    device.copy(reserve(device, values.size()), values.data(), values.size());
    return data_;
  }

  /// The values where kernels can read them: in place, or else as assign() gives them.
  const T* reach(Device& device, std::span<const T> values) {
    return device.holds(values.data()) ? values.data() : assign(device, values);
  }

  void fill_bytes(int value) {
    if (data_) device_->fill_bytes(data_, value, count_ * sizeof(T));
  }
  void upload(std::span<const T> values) {
    if (data_) device_->copy(data_, values.data(), values.size());
  }
  std::vector<T> download() const {
    std::vector<T> values(count_);
    if (data_) device_->copy(values.data(), data_, count_);
    return values;
  }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(data_, other.data_);
    std::swap(count_, other.count_);
  }

  Device* device_ = nullptr;
  T* data_ = nullptr;
  size_t count_ = 0;
};

/// Arrays that live as long as this does, handed out as plain pointers for kernels to capture.
class Workspace {
 public:
  explicit Workspace(Device& device) : device_(&device) {}

  template <class T>
  T* array(size_t count) {
    return reinterpret_cast<T*>(arrays_.emplace_back(*device_, count * sizeof(T)).data());
  }

  template <class T>
  T* copy_of(const std::vector<T>& values) {
    T* copy = array<T>(values.size());
    device_->copy(copy, values.data(), values.size());
    return copy;
  }

 private:
  Device* device_;
  std::vector<Buffer<u8>> arrays_;
};

}  // namespace twinlight
