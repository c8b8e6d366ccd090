// Large arrays in the host's memory.
#pragma once

#include <sys/mman.h>

#include <cstdlib>

#include "core/error.h"
#include "core/math.h"

namespace twinlight {

inline constexpr size_t kHugePage = size_t(2) << 20;

/// For std::free() to release.
inline void* allocate_on_host(size_t bytes) {
  constexpr size_t kCacheLine = 128;
  const size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine, padded = round_up(bytes, alignment);
  void* memory = std::aligned_alloc(alignment, padded);
  if (!memory) throw DeviceError("the machine is out of memory; try a smaller --size");
  // Only advice: trees and textures are read at random, and small pages would miss the TLB.
  if (alignment == kHugePage) madvise(memory, padded, MADV_HUGEPAGE);
  return memory;
}

}  // namespace twinlight
