// How a GPU runs waves: one by one, with each stage a kernel. cpu/wave_launch.h has the same functions, and
// states their contracts.
#pragma once

#include "bvh/trace_rays.h"

namespace twinlight {

inline constexpr u32 kMostPathsInWave = 1 << 28;

template <class Run>
void for_each_wave(Device& /*device*/, u32 count, const Run& run) {
  for (u32 i = 0; i < count; ++i) run(i, 0);
}

inline void mark_stage(Device& device, const char* name) { device.begin_stage(name); }

// A kernel of rays ends with a long wait for its slowest, in which the other kernel has work to do.
inline void run_both(Device& device, const auto& first, const auto& second) {
  if (device.times_stages()) {
    first();
    second();
  } else {
    device.overlap(first, second);
  }
}

// Looking makes the host wait, so it is done only on unusually long paths.
inline bool is_known_empty(Device& device, const u32* count, u32 bounce) {
  return bounce % 12 == 11 && device.read(count) == 0;
}

template <class Step>
void run_stage(Device& device, u32 count, const Step& step) {
  device.for_each(count, step);
}

template <class Job>
void run_coherent_rays(Device& device, const Job& job, u32 count) {
  trace_coherent(device, job, count);
}

template <class Job>
void run_incoherent_rays(Device& device, const Job& job, const u32* count) {
  trace_incoherent(device, job, count);
}

}  // namespace twinlight
