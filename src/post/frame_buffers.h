// The memory behind a film.
#pragma once

#include "compute/buffer.h"
#include "post/film.h"

namespace twinlight {

class FrameBuffers {
 public:
  explicit FrameBuffers(Device& device) : device_(device) {}

  /// Makes room for a frame, and forgets the last one.
  Film prepare(const FrameRequest& request, size_t view_count);

  /// Valid until the next prepare().
  Pixels download(Pass pass, size_t view);
  void download_all(Pass pass, void* to) const;

 private:
  Pixels layout_of(Pass pass) const;
  void check_has(Pass pass, size_t view) const;

  Device& device_;
  int width_ = 0, height_ = 0;
  size_t view_count_ = 0;
  PassSet passes_;
  std::array<Buffer<u8>, kPassCount> on_device_;
  std::array<void*, kPassCount> places_ = {};  // of the last frame
  struct HostCopy {
    std::unique_ptr<u8[]> bytes;
    size_t capacity = 0;
    bool is_current = false;
  };
  std::array<HostCopy, kPassCount> on_host_;
};

}  // namespace twinlight
