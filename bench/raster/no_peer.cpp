#include "core/error.h"
#include "peer.h"

namespace twinlight::bench {

std::unique_ptr<Peer> open_peer(const DeviceInfo& /*device*/, int /*threads*/) {
  throw DeviceError("this build was configured without libegl-dev and libopengl-dev");
}

}  // namespace twinlight::bench
