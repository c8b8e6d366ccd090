// What a light sampler can use of a material.
#pragma once

#include "core/math.h"

namespace twinlight {

template <Real F>
struct GlossOf {
  Vec3Of<F> reflection;  // of the view
  F albedo;              // of the lobes that stay near it
  F other_albedo;
};

}  // namespace twinlight
