// The clock for work on the CPU.
#pragma once

#include <ctime>

namespace twinlight::bench {

/// One thread is timed by its own processor time, which other programs disturb less than the wall clock.
template <class Work>
double cpu_milliseconds(int threads, const Work& work) {
  const clockid_t clock = threads == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
  timespec start, stop;
  clock_gettime(clock, &start);
  work();
  clock_gettime(clock, &stop);
  return 1e3 * double(stop.tv_sec - start.tv_sec) + 1e-6 * double(stop.tv_nsec - start.tv_nsec);
}

}  // namespace twinlight::bench
