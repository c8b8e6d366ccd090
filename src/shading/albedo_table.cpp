#include "shading/albedo_table.h"

#include "compute/device.h"
#include "shading/microfacet.h"

namespace twinlight {

void fill_albedo_table(Device& device, Grid<Vec2> grid) {
  device.for_each_pixel(AlbedoTable::kSide, AlbedoTable::kSide, 1, [=] TL_HOST_DEVICE(int x, int y, int) {
    constexpr int kSamples = 233, kGenerator = 144;  // a Fibonacci lattice
    constexpr float kLast = AlbedoTable::kSide - 1;
    const float cosine = max_of(square(float(x) / kLast), 1e-4f), alpha = alpha_of(float(y) / kLast);
    const Vec3 out(sqrtf(1 - square(cosine)), 0, cosine);
    Vec2 sum(0);
    for (int i = 0; i < kSamples; ++i) {
      // Half a turn will do, by symmetry. The other number is warped towards the tail, where light is lost.
      const float turn = (float(i * kGenerator % kSamples) + 0.5f) / (2 * kSamples);
      const float from_tail = (float(i) + 0.5f) / kSamples;
      const Vec3 half = sample_visible_normal(alpha, out, {turn, 1 - square(from_tail)});
      const float cos_in = mirrored(out, half).z;
      if (cos_in <= 0) continue;
      const float weight =
          ggx_visibility(alpha, cosine, cos_in) * cos_in / reflection_density_factor(alpha, cosine);
      const float grazing = schlick_weight(dot(out, half));
      sum += Vec2(1 - grazing, grazing) * (weight * 2 * from_tail);
    }
    grid.entry(x, y) = sum / float(kSamples);
  });
}

}  // namespace twinlight
