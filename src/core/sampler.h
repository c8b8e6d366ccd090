// Random numbers that depend only on what they are for, never on the order of the work.
#pragma once

#include "core/math.h"

namespace twinlight {

/// The PCG hash of Jarzynski and Olano 2020, "Hash Functions for GPU Rendering". A bijection.
TL_INLINE u32 hash(u32 x) {
  x = x * 747796405u + 2891336453u;
  x = (x >> ((x >> 28) + 4) ^ x) * 277803737u;
  return x >> 22 ^ x;
}
TL_INLINE u32 hash(u32 key, u32 more) { return hash(hash(key) + more); }

/// From the high bits, to [0, 1).
TL_INLINE float to_fraction(u32 bits) { return float(bits >> 8) * 0x1p-24f; }

/// Owen-scrambled Sobol points, after Burley 2020, "Practical Hash-based Owen Scrambling". Every draw takes
/// the sequence's first two dimensions in an order of its own, so any 2^k samples in a row, from a multiple
/// of 2^k on, are stratified within each draw and independent between draws.
class Sampler {
 public:
  Sampler() = default;
  /// `key` tells pixels and seeds apart.
  TL_INLINE Sampler(u32 key, u32 sample) : key_(key), reversed_sample_(reverse_bits(sample)) {}

  TL_INLINE float fraction(u32 draw) const {
    const u32 seed = hash(key_ + draw * kGoldenRatio);
    return scrambled(shuffled_index(seed), seed * 0x2c1b3c6du);
  }

  TL_INLINE Vec2 square(u32 draw) const {
    const u32 seed = hash(key_ + draw * kGoldenRatio), index = shuffled_index(seed);
    return {scrambled(index, seed * 0x2c1b3c6du), scrambled(times_pascal_matrix(index), hash(seed))};
  }

 private:
  static constexpr u32 kGoldenRatio = 0x9e3779b9;

  // Each bit is flipped by a hash of those below it: Laine and Karras 2011, with the constants of Vegdahl
  // 2021, "Building a Better LK Hash".
  static TL_INLINE u32 permute(u32 x, u32 seed) {
    x ^= x * 0x3d20adeau;
    x += seed;
    x *= seed >> 16 | 1;
    x ^= x * 0x05526c56u;
    return x ^ x * 0x53a22864u;
  }

  // The generator matrix of Sobol's second dimension is Pascal's triangle modulo 2, which is its own blocks.
  static TL_INLINE u32 times_pascal_matrix(u32 x) {
    x ^= x >> 16;
    x ^= x >> 8 & 0x00ff00ff;
    x ^= x >> 4 & 0x0f0f0f0f;
    x ^= x >> 2 & 0x33333333;
    return x ^ (x >> 1 & 0x55555555);
  }

  static TL_INLINE float scrambled(u32 reversed_digits, u32 seed) {
    return to_fraction(reverse_bits(permute(reversed_digits, seed)));
  }
  TL_INLINE u32 shuffled_index(u32 seed) const { return reverse_bits(permute(reversed_sample_, seed)); }

  u32 key_, reversed_sample_;
};

}  // namespace twinlight
