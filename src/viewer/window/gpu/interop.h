// An OpenGL buffer that CUDA can write.
#pragma once

#include <string>

namespace twinlight::viewer {

/// All calls need the buffer's context, or one that shares with it. They throw DeviceError.
class SharedBuffer {
 public:
  /// Fails where the context is on another GPU, or on none.
  SharedBuffer(unsigned buffer, int gpu);
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();  // NOLINT(performance-trivially-destructible): only without CUDA

  int gpu() const { return gpu_; }
  /// OpenGL must leave the buffer alone between these two.
  void* map();
  void unmap();

 private:
  int gpu_;
  void* resource_ = nullptr;
};

/// As NVML takes it. Empty if it is unknown.
std::string pci_bus_of(int gpu);

}  // namespace twinlight::viewer
