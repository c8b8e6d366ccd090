// Picks directions towards the bright parts of the environment: a row of the map, then a texel in it.
#pragma once

#include "shading/environment_map.h"
#include "trace/distribution.h"
#include "trace/light_sample.h"

namespace twinlight {

struct EnvironmentSampler {
  Distribution rows;
  const float* column_starts;  // width + 1 for each row
  u32 width;

  TL_INLINE LightSample sample(const EnvironmentMap& map, Vec2 random) const {
    const Pick row = rows.pick(random.x), column = columns_of(row.index).pick(random.y);
    const Vec3 direction = direction_at({(float(column.index) + column.rest) / float(width),
                                         (float(row.index) + row.rest) / float(rows.count)});
    const float density = per_solid_angle(row.chance * column.chance, direction);
    return {direction, kInfinity, map.radiance(direction) / density, density, true};
  }

  TL_INLINE float density(Vec3 direction) const {
    const Vec2 place = map_position_of(direction);
    const u32 row = clamp_from_zero(int(place.y * float(rows.count)), int(rows.count) - 1);
    const u32 column = clamp_from_zero(int(place.x * float(width)), int(width) - 1);
    return per_solid_angle(rows.chance_of(row) * columns_of(row).chance_of(column), direction);
  }

 private:
  TL_INLINE Distribution columns_of(u32 row) const {
    return {column_starts + size_t(row) * (width + 1), width};
  }

  TL_INLINE float per_solid_angle(float chance_of_texel, Vec3 direction) const {
    const float sine = sqrtf(max_of(square(direction.x) + square(direction.z), 1e-12f));
    return chance_of_texel * float(width) * float(rows.count) / (2 * kPi * kPi * sine);
  }
};

}  // namespace twinlight
