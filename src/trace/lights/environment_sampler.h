// Picks directions towards the bright parts of the environment. The map is cut into regions of nearly even
// brightness, and each way that a surface may face has its own chances for them.
#pragma once

#include "shading/environment_map.h"
#include "trace/light_sample.h"
#include "trace/lights/distribution.h"

namespace twinlight {

/// A rectangle of the map. Solid angle is spread evenly over u and over the height y.
struct alignas(16) SkyRegion {
  float left, width;
  float top, height;

  TL_INLINE float solid_angle() const { return 2 * kPi * width * height; }
  TL_INLINE float u_at(Vec2 fraction) const { return left + width * fraction.x; }
  TL_INLINE Vec3 direction_at(Vec2 fraction) const {
    const float y = top - height * fraction.y;
    const Vec2 around = on_circle(u_at(fraction)) * sqrtf(max_of((1 - y) * (1 + y), 0.0f));
    return {around.x, y, around.y};
  }
};

/// The ways to face are the points of a 5 x 5 x 5 lattice. Its middle stands for a normal of zero.
struct Heading {
  static constexpr int kCount = 125;

  static TL_INLINE int of(Vec3 normal) {
    const Vec3 at = normal * (2 / max_of(largest(abs_of(normal)), 0.5f)) + 2.5f;
    return clamp_from_zero(int(at.x) * 25 + int(at.y) * 5 + int(at.z), kCount - 1);
  }
  static Vec3 normal(int heading) { return unit(Vec3(heading / 25, heading / 5 % 5, heading % 5) - 2.0f); }
};

struct EnvironmentSampler {
  static constexpr u32 kRegions = 256;

  struct Table {
    Distribution<kRegions> regions;
    float irradiance;  // that sampling stands to find; 0 if it is better left to the material
  };

  const Table* tables;  // for each Heading; null if the environment is even
  const SkyRegion* regions;
  const u8* region_of_cell;
  int columns, rows;
  Vec2 cells_per_unit;  // of u and v

  TL_INLINE const Table& table_for(const LightReceiver& receiver) const {
    return tables[Heading::of(receiver.normal)];
  }

  TL_INLINE LightSample sample(const EnvironmentMap& map, const Table& table, Vec2 random) const {
    const Pick pick = table.regions.pick(random.x);
    const SkyRegion region = load_constant(regions + pick.index);
    const Vec2 fraction(pick.rest, random.y);
    const Vec3 direction = region.direction_at(fraction);
    const Vec3 radiance = map.radiance_at({region.u_at(fraction), EnvironmentMap::place_of(direction).y});
    const float density = pick.chance / region.solid_angle();
    return {direction, kInfinity, radiance * (1 / density), density, true};
  }

  TL_INLINE float density(const Table& table, Vec3 direction) const {
    const Vec2 cell = EnvironmentMap::place_of(direction) * cells_per_unit;
    const u32 region = region_of_cell[clamp_from_zero(int(cell.y), rows - 1) * columns +
                                      clamp_from_zero(int(cell.x), columns - 1)];
    return table.regions.chance_of(region) / load_constant(regions + region).solid_angle();
  }
};

}  // namespace twinlight
