// Random numbers that depend only on what they are for, never on the order of the work.
#pragma once

#include "core/math.h"

namespace twinlight {

/// The PCG hash of Jarzynski and Olano 2020, "Hash Functions for GPU Rendering". A bijection.
template <Real F = float>
TL_INLINE WordOf<F> hash(WordOf<F> x) {
  x = x * 747796405u + 2891336453u;
  x = (x >> ((x >> 28) + 4u) ^ x) * 277803737u;
  return x >> 22 ^ x;
}
template <Real F = float>
TL_INLINE WordOf<F> hash(WordOf<F> key, WordOf<F> more) {
  return hash<F>(hash<F>(key) + more);
}

/// From the high bits, to [0, 1).
template <Real F = float>
TL_INLINE F to_fraction(WordOf<F> bits) {
  return to_float(IntOf<F>(bits >> 8)) * 0x1p-24f;
}

/// Owen-scrambled Sobol points, after Burley 2020, "Practical Hash-based Owen Scrambling". Every draw takes
/// the sequence's first two dimensions in an order of its own, so any 2^k samples in a row, from a multiple
/// of 2^k on, are stratified within each draw and independent between draws.
template <Real F>
class SamplerOf {
 public:
  using Word = WordOf<F>;

  SamplerOf() = default;
  /// `key` tells pixels and seeds apart.
  TL_INLINE SamplerOf(Word key, Word sample) : key_(key), reversed_sample_(reverse_bits(sample)) {}

  TL_INLINE F fraction(u32 draw) const {
    const Word seed = hash<F>(key_ + draw * kGoldenRatio);
    return scrambled(shuffled_index(seed), seed * 0x2c1b3c6du);
  }

  TL_INLINE Vec2Of<F> square(u32 draw) const {
    const Word seed = hash<F>(key_ + draw * kGoldenRatio), index = shuffled_index(seed);
    return {scrambled(index, seed * 0x2c1b3c6du), scrambled(times_pascal_matrix(index), hash<F>(seed))};
  }

 private:
  static constexpr u32 kGoldenRatio = 0x9e3779b9;

  // Each bit is flipped by a hash of those below it: Laine and Karras 2011, with the constants of Vegdahl
  // 2021, "Building a Better LK Hash".
  static TL_INLINE Word permute(Word x, Word seed) {
    x ^= x * 0x3d20adeau;
    x += seed;
    x *= seed >> 16 | 1u;
    x ^= x * 0x05526c56u;
    return x ^ x * 0x53a22864u;
  }

  // The generator matrix of Sobol's second dimension is Pascal's triangle modulo 2, which is its own blocks.
  static TL_INLINE Word times_pascal_matrix(Word x) {
    x ^= x >> 16;
    x ^= x >> 8 & 0x00ff00ffu;
    x ^= x >> 4 & 0x0f0f0f0fu;
    x ^= x >> 2 & 0x33333333u;
    return x ^ (x >> 1 & 0x55555555u);
  }

  static TL_INLINE F scrambled(Word reversed_digits, Word seed) {
    return to_fraction<F>(reverse_bits(permute(reversed_digits, seed)));
  }
  TL_INLINE Word shuffled_index(Word seed) const { return reverse_bits(permute(reversed_sample_, seed)); }

  Word key_, reversed_sample_;
};
using Sampler = SamplerOf<float>;

}  // namespace twinlight
