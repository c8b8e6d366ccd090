// How a CPU runs waves: side by side, with each stage a loop on the thread that owns the wave.
#pragma once

#include "bvh/cpu/run_job.h"

namespace twinlight {

inline constexpr u32 kMostPathsInWave = 4096;

/// Calls run(i, thread) for every i below count. Calls that overlap in time have different threads.
template <class Run>
void for_each_wave(Device& device, u32 count, const Run& run) {
  device.for_each_range(count, 1, [&](u32 first, u32 end) {
    for (u32 i = first; i < end; ++i) run(i, Device::thread_index());
  });
}

/// Device::begin_stage, where that has a meaning. A CPU's threads are all at different stages.
inline void mark_stage(Device& /*device*/, const char* /*name*/) {}

/// Two stages that do not depend on each other.
inline void run_both(Device& /*device*/, const auto& first, const auto& second) {
  first();
  second();
}

/// Whether a queue is empty after this bounce. It may say no without looking.
inline bool is_known_empty(Device& /*device*/, const u32* count, u32 /*bounce*/) { return *count == 0; }

/// step(i) for every i below count.
template <class Step>
void run_stage(Device& /*device*/, u32 count, const Step& step) {
  for (u32 i = 0; i < count; ++i) step(i);
}

/// A RayJob of camera rays.
template <class Job>
void run_coherent_rays(Device& /*device*/, const Job& job, u32 count) {
  trace_range(job, 0, count, true);
}

/// Any other RayJob. `count` is in the device's memory.
template <class Job>
void run_incoherent_rays(Device& /*device*/, const Job& job, const u32* count) {
  trace_range(job, 0, *count, false);
}

}  // namespace twinlight
