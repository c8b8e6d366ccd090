// Runs a RayJob on the whole device. Both kinds of device have these:
//
//   trace_coherent(device, job, count)     for rays whose neighbours in the array go the same way
//   trace_incoherent(device, job, &count)  for all others. The count is in the device's memory, so that a
//                                          wavefront never waits for the host.
//   trace_pixels<kQuery>(device, job, width, height, layers)
//                                          for a ray at each pixel that is never stored. This job has a tree,
//                                          is_solid, ray(x, y, layer) and finish(x, y, layer, hit).
#pragma once

#include "bvh/ray_job.h"
#include "bvh/triangle_test.h"

#ifdef __CUDACC__
#include "bvh/cuda/run_job.cuh"
#else
#include "bvh/cpu/run_job.h"
#endif
