#include "peers.h"

#include "core/error.h"

namespace twinlight::bench {

Tracers open_peer(const std::string& name, [[maybe_unused]] const PeerOptions& options) {
#ifdef TWINLIGHT_EMBREE
  if (name == "embree") return open_embree(options.threads);
#endif
#ifdef TWINLIGHT_VULKAN
  if (name == "vulkan") return vulkan::open(options);
#endif
  throw DeviceError("this build was configured without " + name);
}

}  // namespace twinlight::bench
