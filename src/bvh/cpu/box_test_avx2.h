// The arithmetic of box_test_portable.h, with byte shuffles to unpack the planes.
#pragma once

#include <immintrin.h>

#include "bvh/wide_tree.h"

namespace twinlight {

class BoxTest {
 public:
  BoxTest() = default;
  BoxTest(Vec3 origin, Vec3 inverse_direction)
      : origin_(_mm_setr_ps(origin.x, origin.y, origin.z, 0)),
        inverse_(_mm_setr_ps(inverse_direction.x, inverse_direction.y, inverse_direction.z, 0)) {
    // One shuffle picks the near side's bytes, puts them in slot order and widens them.
    const __m256i low_bytes =
        _mm256_or_si256(_mm256_setr_epi32(0, 4, 8, 12, 2, 6, 10, 14), _mm256_set1_epi32(~0xff));
    for (int axis = 0; axis < 3; ++axis) {
      near_bytes_[axis] =
          _mm256_xor_si256(low_bytes, _mm256_set1_epi32(component(inverse_direction, axis) < 0));
      far_bytes_[axis] = _mm256_xor_si256(near_bytes_[axis], _mm256_set1_epi32(1));
    }
  }

  u32 touched(const WideNode& node, float t_max) const {
    const __m128i* words = reinterpret_cast<const __m128i*>(&node);
    const __m128 origin = _mm_blend_ps(_mm_castsi128_ps(words[0]), _mm_setzero_ps(), 8);
    const __m128i cell = _mm_shuffle_epi8(words[1], _mm_setr_epi32(0x0b0affff, 0x0f0effff, 0x0d0cffff, -1));
    const __m128 base = (origin - origin_) * inverse_, step = _mm_castsi128_ps(cell) * inverse_;
    const __m128 pad = _mm_fmadd_ps(abs(base), _mm_set1_ps(0x1p-21f), abs(step) * 0x1p-12f);
    const __m128 near_base = base - pad, far_base = base + pad;

    __m256 near[3], far[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const __m256i planes = _mm256_broadcastsi128_si256(words[2 + axis]);
      const __m256 slope = _mm256_set1_ps(step[axis]);
      near[axis] = _mm256_fmadd_ps(pick(planes, near_bytes_[axis]), slope, _mm256_set1_ps(near_base[axis]));
      far[axis] = _mm256_fmadd_ps(pick(planes, far_bytes_[axis]), slope, _mm256_set1_ps(far_base[axis]));
    }
    const __m256 enter =
        _mm256_max_ps(_mm256_max_ps(near[0], near[1]), _mm256_max_ps(near[2], _mm256_setzero_ps()));
    const __m256 leave =
        _mm256_min_ps(_mm256_min_ps(far[0], far[1]), _mm256_min_ps(far[2], _mm256_set1_ps(t_max)));
    // A mask of bytes has four bits for each float: the nibbles that the traversal wants.
    return _mm256_movemask_epi8(_mm256_castps_si256(_mm256_cmp_ps(enter, leave, _CMP_LE_OQ)));
  }

 private:
  static __m128 abs(__m128 x) { return _mm_andnot_ps(_mm_set1_ps(-0.0f), x); }
  static __m256 pick(__m256i planes, __m256i bytes) {
    return _mm256_cvtepi32_ps(_mm256_shuffle_epi8(planes, bytes));
  }

  __m256i near_bytes_[3], far_bytes_[3];
  __m128 origin_, inverse_;
};

}  // namespace twinlight
