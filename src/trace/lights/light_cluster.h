// A summary of some lights, from which to guess what they send to a point. After Conty Estevez and Kulla
// 2018, "Importance Sampling of Many Lights with Adaptive Tree Splitting", but with no angles to compute, and
// with a mean and a spread in place of a box.
#pragma once

#include "trace/light_sample.h"

namespace twinlight {

template <Real F>
struct alignas(kRecordAlignment<F>) LightClusterOf {
  Vec3Of<F> center;  // the mean position, weighed by power
  F radius;          // of a sphere about the centre that holds all of them

  F intensity;  // luminous, within the cone
  F variance;   // the mean squared distance from the centre
  F inverse_range_squared;
  F cone_cosine;  // all light leaves within this angle of the axis

  Vec3Of<F> axis;  // zero if light leaves in every direction
  F sharpness;     // one over the sine of the angle across which light fades towards the cone's edge

  /// An estimate of the irradiance. It is zero only where no light can arrive.
  TL_INLINE F importance(const LightReceiverOf<F>& receiver) const {
    const Vec3Of<F> offset = center - receiver.position;
    const F distance_squared = max_of(length_squared(offset), 1e-20f);
    const F inverse_distance = inverse_sqrt(distance_squared), distance = distance_squared * inverse_distance;

    // The shading normal may lean towards a light that only grazes the triangle.
    const F height = dot(receiver.normal, offset) + radius;
    const F arriving = select(receiver.takes_all_sides(), 1.0f,
                              select(height > 0, min_of(height * inverse_distance, 1.0f) + 0.1f, 0.0f));
    const F in_range = saturate(1 - square(square(max_of(distance - radius, 0.0f)) * inverse_range_squared));
    const F leaving = saturate((depth_in_cone(offset, distance) + radius) * inverse_distance * sharpness);

    constexpr float kMost = 1e36f;  // so that a sum of several is finite
    return clamp_to(intensity * arriving * in_range * leaving / (distance_squared + 0.25f * variance),
                    F(0.0f), F(kMost));
  }

 private:
  // The distance from the receiver to the cone's surface, negative outside. For one flat light, that is the
  // height above its plane.
  TL_INLINE F depth_in_cone(Vec3Of<F> offset, F distance) const {
    const F along = -dot(axis, offset), across = sqrt_of(max_of(square(distance) - square(along), 0.0f));
    const F cone_sine = sqrt_of(1 - square(cone_cosine)), depth = along * cone_sine - across * cone_cosine;
    const MaskOf<F> apex_is_nearest = along * cone_cosine + across * cone_sine < 0;
    return select(apex_is_nearest, with_sign(distance, depth), depth);
  }
};
using LightCluster = LightClusterOf<float>;

}  // namespace twinlight
