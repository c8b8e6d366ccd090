#include "peers.h"

#include "core/error.h"

namespace twinlight::bench {

Tracers open_peer(const std::string& name, [[maybe_unused]] int threads) {
#ifdef TWINLIGHT_EMBREE
  if (name == "embree") return open_embree(threads);
#endif
  throw DeviceError("this build was configured without " + name);
}

}  // namespace twinlight::bench
