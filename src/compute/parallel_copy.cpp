#include "compute/parallel_copy.h"

#include <tbb/parallel_for.h>

#include <cstring>

namespace twinlight {

void parallel_copy(void* to, const void* from, std::size_t bytes) {
  using Range = tbb::blocked_range<std::size_t>;
  tbb::parallel_for(Range(0, bytes, 1 << 18), [&](const Range& range) {
    std::memcpy(static_cast<char*>(to) + range.begin(), static_cast<const char*>(from) + range.begin(),
                range.size());
  });
}

}  // namespace twinlight
