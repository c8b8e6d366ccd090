// --threads, for the work outside a Renderer: reading and writing files.
#pragma once

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <algorithm>

namespace twinlight {

/// Holds for the whole process while the result lives. With 0, there is no limit.
inline tbb::global_control limit_threads(int threads) {
  const int available = tbb::info::default_concurrency();
  return {tbb::global_control::max_allowed_parallelism,
          size_t(threads > 0 ? std::min(threads, available) : available)};
}

}  // namespace twinlight
