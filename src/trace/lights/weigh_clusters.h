// A choice among up to eight neighbouring clusters, by their importance.
#pragma once

#include "trace/lights/distribution.h"
#include "trace/lights/light_cluster.h"

namespace twinlight {

inline constexpr int kMostSiblings = 8;

/// Nothing indexes the array at run time, so a GPU keeps it in registers.
template <Real F>
class ClusterWeights {
 public:
  /// Memory must hold eight clusters from `first` on, whatever the count.
  TL_INLINE ClusterWeights(const LightCluster* clusters, IndexOf<F> first, IntOf<F> count,
                           const LightReceiverOf<F>& receiver) {
    TL_NO_UNROLL
    for (int i = 0; any(count > i); ++i) {
      const F sum = total() + select(count > i, gather(clusters, first + i).importance(receiver), 0.0f);
      TL_UNROLL
      for (int later = 0; later < kMostSiblings; ++later)
        if (later >= i) ends_[later] = sum;
    }
  }

  /// The chance is NaN if all weights are zero.
  TL_INLINE PickOf<F> pick(F random) const {
    const F place = random * total();
    IntOf<F> index = 0;
    TL_UNROLL
    for (int i = 1; i < kMostSiblings; ++i) index = select(ends_[i - 1] <= place, i, index);
    const Pair<F> own = share_of(index);
    const F weight = own.second - own.first;
    return {IndexOf<F>(index), weight / total(), min_of((place - own.first) / weight, kBelowOne)};
  }

  TL_INLINE F chance_of(IntOf<F> index) const {
    const Pair<F> own = share_of(index);
    return select(total() > 0, (own.second - own.first) / total(), 0.0f);
  }

 private:
  TL_INLINE F total() const { return ends_[kMostSiblings - 1]; }

  TL_INLINE Pair<F> share_of(IntOf<F> index) const {
    Pair<F> share = {0.0f, ends_[0]};
    TL_UNROLL
    for (int i = 1; i < kMostSiblings; ++i)
      share = {select(index >= i, ends_[i - 1], share.first), select(index >= i, ends_[i], share.second)};
    return share;
  }

  F ends_[kMostSiblings] = {};  // the running sum of the weights
};

}  // namespace twinlight
