// The one difference between the devices' path tracers: how waves and their stages are run.
#pragma once

#ifdef __CUDACC__
#include "trace/cuda/wave_launch.cuh"
#else
#include "trace/cpu/wave_launch.h"
#endif
