// The importance of up to eight neighbouring clusters: all at once in a CPU's lanes, and in a loop on a GPU.
#pragma once

#include "trace/lights/distribution.h"
#include "trace/lights/light_cluster.h"

#ifndef __CUDACC__
#include "compute/cpu/lane_vectors.h"
#endif

namespace twinlight {

/// A choice among eight things. Nothing indexes the array at run time, so a GPU keeps it in registers.
struct ClusterWeights {
  static constexpr u32 kCount = 8;

  float ends[kCount];  // the running sum of the weights

  TL_INLINE float total() const { return ends[kCount - 1]; }

  /// The chance is NaN if all weights are zero.
  TL_INLINE Pick pick(float random) const {
    const float place = random * total();
    u32 index = 0;
    TL_UNROLL
    for (u32 i = 0; i + 1 < kCount; ++i) index += ends[i] <= place;
    const Pair<float> own = share_of(index);
    const float weight = own.second - own.first;
    return {index, weight / total(), min_of((place - own.first) / weight, kBelowOne)};
  }

  TL_INLINE float chance_of(u32 index) const {
    const Pair<float> own = share_of(index);
    return total() > 0 ? (own.second - own.first) / total() : 0;
  }

 private:
  TL_INLINE Pair<float> share_of(u32 index) const {
#ifdef __CUDA_ARCH__
    Pair<float> share = {0, ends[0]};
    TL_UNROLL
    for (u32 i = 1; i < kCount; ++i)
      if (i <= index) share = {ends[i - 1], ends[i]};
    return share;
#else
    return {float(index > 0) * ends[(index - 1) % kCount], ends[index]};
#endif
  }
};

/// Memory must hold eight clusters from `first` on, whatever the count.
TL_INLINE ClusterWeights weigh_clusters(const LightCluster* first, u32 count, const LightReceiver& receiver) {
  ClusterWeights weights = {};
  float sum = 0;
#ifdef __CUDACC__
  TL_NO_UNROLL
  for (u32 i = 0; i < count; ++i) {
    sum += load_constant(first + i).importance(receiver);
    TL_UNROLL
    for (u32 later = 0; later < ClusterWeights::kCount; ++later)
      if (later >= i) weights.ends[later] = sum;
  }
#else
  static_assert(kLanes == ClusterWeights::kCount && sizeof(LightCluster) == 3 * sizeof(Vec4));
  const Ints lanes = lane_by_lane<int>([](int lane) { return lane; });
  const auto third = [&](int i) { return gather(reinterpret_cast<const Vec4*>(first) + i, lanes * 3); };
  const Vec4Of<Floats> a = third(0), b = third(1), c = third(2);
  const LightClusterOf<Floats> all = {{a.x, a.y, a.z}, a.w, b.x, b.y, b.z, b.w, {c.x, c.y, c.z}, c.w};
  const Floats importance = select(lanes < int(count), all.importance(receiver), 0.0f);
  for (int i = 0; i < kLanes; ++i) weights.ends[i] = sum += importance[i];
#endif
  return weights;
}

}  // namespace twinlight
