// The rival: OpenGL on the same processor, through NVIDIA's driver or Mesa's llvmpipe.
#pragma once

#include "compute/device_info.h"
#include "workload.h"

namespace twinlight::bench {

struct PeerFrame {
  double milliseconds = 0;  // the median, clear included
  std::vector<u32> pixels;  // of the first view at the path's end, from the top row down
};

struct ShadedPeerFrames {
  PeerFrame trilinear, anisotropic;
};

/// Draws triangles through perspective cameras. Any call may throw DeviceError.
class Peer {
 public:
  virtual ~Peer() = default;
  virtual std::string name() const = 0;

  /// Depth and ids of one-sided, opaque triangles, by the device's clock. An id counts from 1 through the
  /// triangles of all objects.
  virtual PeerFrame draw_ids(const Workload& workload, int frames) = 0;

  /// One view of opaque and masked materials, lit by the environment and at most one sun, as sRGB. By the
  /// host's clock, with or without a depth pre-pass, whichever is faster.
  virtual ShadedPeerFrames draw_shaded(const Workload& workload, int frames) = 0;
};

/// Throws DeviceError if the build or the machine has no OpenGL for that device. One may be open at a time.
std::unique_ptr<Peer> open_peer(const DeviceInfo& device, int threads);

}  // namespace twinlight::bench
