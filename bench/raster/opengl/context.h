// An OpenGL 4.5 context without a window, through EGL_EXT_platform_device.
#pragma once

#include <memory>

#include "compute/device_info.h"

namespace twinlight::bench {

/// Current on the calling thread while it lives. Throws DeviceError if it cannot be made.
class Context {
 public:
  Context(const DeviceInfo& device, int threads);

 private:
  struct Terminate {
    void operator()(void* display) const;
  };
  std::unique_ptr<void, Terminate> display_;
};

}  // namespace twinlight::bench
