// The rivals. Each is in the program only if CMake found its library.
#pragma once

#include "tracer.h"

namespace twinlight::bench {

/// The settings of a peer, first the one that compares with twinlight. Throws DeviceError if the build or the
/// machine lacks it.
Tracers open_peer(const std::string& name, int threads);

Tracers open_embree(int threads);

}  // namespace twinlight::bench
