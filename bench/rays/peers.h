// The rivals. Each is in the program only if CMake found its library.
#pragma once

#include "compute/device_info.h"
#include "tracer.h"

namespace twinlight::bench {

struct PeerOptions {
  DeviceKind device;
  int threads;
  u32 image_width;  // of the primary rays
};

/// The settings of a peer, first the one that compares with twinlight. Throws DeviceError if the build or the
/// machine lacks it.
Tracers open_peer(const std::string& name, const PeerOptions& options);

Tracers open_embree(int threads);

namespace vulkan {
Tracers open(const PeerOptions& options);
}

}  // namespace twinlight::bench
