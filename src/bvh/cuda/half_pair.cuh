// The few packed fp16 operations that the box test needs, with exact stand-ins for the host.
#pragma once

#include <cuda_fp16.h>

#include "core/portable.h"

namespace twinlight {

// By memcpy: going through __half2_raw costs two instructions every time.
TL_INLINE __half2 pair_from(u32 bits) {
  __half2 pair;
  memcpy(static_cast<void*>(&pair), &bits, sizeof bits);
  return pair;
}
TL_INLINE u32 bits_of(__half2 pair) {
  u32 bits;
  memcpy(&bits, static_cast<const void*>(&pair), sizeof bits);
  return bits;
}

TL_INLINE __half2 fused(__half2 a, __half2 b, __half2 c) {
#ifdef __CUDA_ARCH__
  return __hfma2(a, b, c);
#else
  auto one = [](float a, float b, float c) { return __double2half(double(a) * b + c); };
  return {one(a.x, b.x, c.x), one(a.y, b.y, c.y)};
#endif
}

// Hopper has a three-way minimum and maximum for packed 16-bit integers, but none for halves. Halves
// that are not negative sort like integers, and below zero only the sign matters to a slab test.
#if __CUDA_ARCH__ >= 900
TL_INLINE __half2 latest_or_zero(__half2 a, __half2 b, __half2 c) {
  return pair_from(__vimax3_s16x2_relu(bits_of(a), bits_of(b), bits_of(c)));
}
TL_INLINE __half2 earliest(__half2 a, __half2 b, __half2 c, __half2 d) {
  return __hmin2(pair_from(__vimin3_s16x2(bits_of(a), bits_of(b), bits_of(c))), d);
}
#else
TL_INLINE __half2 latest_or_zero(__half2 a, __half2 b, __half2 c) {
  return __hmax2(__hmax2(a, b), __hmax2(c, pair_from(0)));
}
TL_INLINE __half2 earliest(__half2 a, __half2 b, __half2 c, __half2 d) {
  return __hmin2(__hmin2(a, b), __hmin2(c, d));
}
#endif

}  // namespace twinlight
