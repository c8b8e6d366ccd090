// Atomic operations for kernels. They take integers only, so that no result depends on timing.
#pragma once

#include <atomic>

#include "core/portable.h"

namespace twinlight {

/// Returns the value before.
TL_INLINE u32 atomic_add(u32& target, u32 value) {
  return TL_DEVICE_OR_HOST(atomicAdd(&target, value),
                           std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed));
}

/// Returns the value before. T is u32, long long or unsigned long long.
template <class T>
TL_INLINE T atomic_max(T& target, T value) {
#ifdef __CUDA_ARCH__
  return atomicMax(&target, value);
#else
  const std::atomic_ref shared(target);
  T seen = shared.load(std::memory_order_relaxed);
  while (seen < value && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
  return seen;
#endif
}

/// A recent value of something that other threads may be changing.
template <class T>
TL_INLINE T atomic_load(T& source) {
  return TL_DEVICE_OR_HOST(*static_cast<volatile T*>(&source),
                           std::atomic_ref(source).load(std::memory_order_relaxed));
}

/// Whoever reads `value` with this function also sees all that its writer did before.
TL_INLINE u32 atomic_exchange_in_order(u32& target, u32 value) {
#ifdef __CUDA_ARCH__
  asm volatile("atom.acq_rel.gpu.exch.b32 %0, [%1], %0;" : "+r"(value) : "l"(&target) : "memory");
  return value;
#else
  return std::atomic_ref(target).exchange(value, std::memory_order_acq_rel);
#endif
}

}  // namespace twinlight
