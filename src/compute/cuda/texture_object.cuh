// An owner for CUDA's texture objects, whose handles are numbers and so do not suit Owned.
#pragma once

#include <utility>

#include "compute/cuda/check.cuh"

namespace twinlight {

class TextureObject {
 public:
  TextureObject() = default;
  TextureObject(const cudaResourceDesc& resource, const cudaTextureDesc& filtering) {
    check(cudaCreateTextureObject(&handle_, &resource, &filtering, nullptr));
  }
  TextureObject(TextureObject&& other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
  TextureObject& operator=(TextureObject&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~TextureObject() {
    if (handle_) cudaDestroyTextureObject(handle_);
  }

  cudaTextureObject_t handle() const { return handle_; }

 private:
  cudaTextureObject_t handle_ = 0;
};

}  // namespace twinlight
