// For a step that treats neighbouring items together: eight on a CPU, and one on a GPU.
#pragma once

#include "core/math.h"

#ifndef __CUDACC__
#include "compute/cpu/lane_vectors.h"
#endif

namespace twinlight {

#ifdef __CUDACC__
using WideReal = float;
inline constexpr int kWideLanes = 1;
TL_INLINE int lane_numbers() { return 0; }
#else
using WideReal = Floats;
inline constexpr int kWideLanes = kLanes;
#endif

}  // namespace twinlight
