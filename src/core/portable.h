// What lets one function run on the CPU and on the GPU, with the same bits as its result.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define TL_HOST_DEVICE __host__ __device__
#define TL_NOINLINE TL_HOST_DEVICE inline __attribute__((noinline))
#else
#define TL_HOST_DEVICE
#define TL_NOINLINE inline __attribute__((noinline, flatten))
#endif
#define TL_INLINE TL_HOST_DEVICE inline __attribute__((always_inline))

#ifdef __CUDA_ARCH__
#define TL_DEVICE_OR_HOST(device, host) (device)
#define TL_UNROLL _Pragma("unroll")
#define TL_NO_UNROLL _Pragma("unroll 1")
#else
#define TL_DEVICE_OR_HOST(device, host) (host)
#define TL_UNROLL
#define TL_NO_UNROLL
#endif

namespace twinlight {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
using std::size_t;

/// The index of nothing.
inline constexpr u32 kNone = ~0u;
inline constexpr float kInfinity = INFINITY;

TL_INLINE u32 bits_of(float x) { return TL_DEVICE_OR_HOST(__float_as_uint(x), std::bit_cast<u32>(x)); }
TL_INLINE float float_from(u32 x) { return TL_DEVICE_OR_HOST(__uint_as_float(x), std::bit_cast<float>(x)); }
TL_INLINE u32 count_bits(u32 x) { return TL_DEVICE_OR_HOST(__popc(x), std::popcount(x)); }
TL_INLINE u32 bits_below(u32 bit) { return ~(~0u << bit); }

TL_INLINE u32 highest_bit(u32 x) {
#ifdef __CUDA_ARCH__
  asm("bfind.u32 %0, %0;" : "+r"(x));
  return x;
#else
  return 31 - __builtin_clz(x);
#endif
}

/// Removes the lowest set bit and returns its position.
TL_INLINE int take_lowest(u32& mask) {
  const int position = TL_DEVICE_OR_HOST(__ffs(int(mask)) - 1, std::countr_zero(mask));
  mask &= mask - 1;
  return position;
}

TL_INLINE u32 reverse_bits(u32 x) {
#ifdef __CUDA_ARCH__
  return __brev(x);
#else
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
#endif
}

/// Byte i of the result is the byte of {low, high} that nibble i of the selector names.
TL_INLINE u32 permute_bytes(u32 low, u32 high, u32 selector) {
  u32 result = 0;
#ifdef __CUDA_ARCH__
  // __byte_perm would first mask the selector, an extra instruction.
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
#else
  const u64 bytes = u64(high) << 32 | low;
  for (int i = 0; i < 4; ++i) result |= u32(bytes >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
#endif
  return result;
}

/// For any numbers, and for SIMD vectors of them.
template <class T>
TL_INLINE T min_of(T a, T b) {
  return a < b ? a : b;
}
template <class T>
TL_INLINE T max_of(T a, T b) {
  return a > b ? a : b;
}
/// If `a` is NaN, both devices give `b`. On the CPU, fminf would be a library call.
TL_INLINE float min_of(float a, float b) { return TL_DEVICE_OR_HOST(fminf(a, b), a < b ? a : b); }
TL_INLINE float max_of(float a, float b) { return TL_DEVICE_OR_HOST(fmaxf(a, b), a > b ? a : b); }

/// NaN gives `low`.
template <class T>
TL_INLINE T clamp_to(T x, T low, T high) {
  return min_of(max_of(x, low), high);
}
TL_INLINE float saturate(float x) { return TL_DEVICE_OR_HOST(__saturatef(x), clamp_to(x, 0.0f, 1.0f)); }

TL_INLINE int clamp_from_zero(int x, int high) {
  return TL_DEVICE_OR_HOST(__vimin_s32_relu(x, high), clamp_to(x, 0, high));
}

/// a * b + c with one rounding. Code that must give equal bits everywhere is compiled without contraction,
/// and spells its fused operations this way. Shading needs them too: it must place a corner where the tree
/// has it.
TL_INLINE float fused(float a, float b, float c) { return fmaf(a, b, c); }

TL_INLINE float to_float(int x) { return float(x); }

/// To the nearest integer, ties to even.
TL_INLINE int round_to_int(float x) { return TL_DEVICE_OR_HOST(__float2int_rn(x), int(rintf(x))); }

/// 1 / x, correctly rounded, for x far from both ends of the float range. On the GPU this is the compiler's
/// own sequence without its branch for the extremes.
TL_INLINE float reciprocal(float x) {
#ifdef __CUDA_ARCH__
  float estimate = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
  return fmaf(estimate, fmaf(-x, estimate, 1), estimate);
#else
  return 1 / x;
#endif
}

/// Not the same bits on both devices.
TL_INLINE float inverse_sqrt(float x) { return TL_DEVICE_OR_HOST(rsqrtf(x), 1 / sqrtf(x)); }

/// Reads data that no running kernel writes, 16 bytes to an instruction.
#ifdef __CUDA_ARCH__
template <class T>
TL_INLINE T load_constant(const T* source) {
  static_assert(alignof(T) >= 16);
  uint4 words[sizeof(T) / 16];
  TL_UNROLL
  for (u32 i = 0; i < sizeof(T) / 16; ++i) words[i] = __ldg(reinterpret_cast<const uint4*>(source) + i);
  T value;
  memcpy(&value, words, sizeof(T));
  return value;
}
#else
template <class T>
TL_INLINE const T& load_constant(const T* source) {
  return *source;
}
#endif

}  // namespace twinlight
