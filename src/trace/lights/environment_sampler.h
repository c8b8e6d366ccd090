// Picks directions towards the bright parts of the environment. The map is cut into regions of nearly even
// brightness, and each way that a surface may face has its own chances for them.
#pragma once

#include "shading/environment_map.h"
#include "trace/light_sample.h"
#include "trace/lights/distribution.h"

namespace twinlight {

/// A rectangle of the map. Solid angle is spread evenly over u and over the height y.
template <Real F>
struct alignas(kRecordAlignment<F>) SkyRegionOf {
  F left, width;
  F top, height;

  TL_INLINE F solid_angle() const { return 2 * kPi * width * height; }
  TL_INLINE F u_at(Vec2Of<F> fraction) const { return left + width * fraction.x; }
  TL_INLINE Vec3Of<F> direction_at(Vec2Of<F> fraction) const {
    const F y = top - height * fraction.y;
    const Vec2Of<F> around = on_circle(u_at(fraction)) * sqrt_of(max_of((1 - y) * (1 + y), 0.0f));
    return {around.x, y, around.y};
  }
};
using SkyRegion = SkyRegionOf<float>;

/// The ways to face are the points of a 5 x 5 x 5 lattice. Its middle stands for a normal of zero.
struct Heading {
  static constexpr int kCount = 125;

  template <Real F = float>
  static TL_INLINE IntOf<F> of(Vec3Of<F> normal) {
    const Vec3Of<F> at = normal * (2 / max_of(largest(abs_of(normal)), 0.5f)) + 2.5f;
    return clamp_from_zero(to_int(at.x) * 25 + to_int(at.y) * 5 + to_int(at.z), kCount - 1);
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

  template <Real F>
  TL_INLINE F irradiance(const LightReceiverOf<F>& receiver) const {
    return tables ? gather(&tables->irradiance, chances_for(receiver).first) : F(0.0f);
  }

  template <Real F>
  TL_INLINE LightSampleOf<F> sample(const EnvironmentMap& map, const LightReceiverOf<F>& receiver,
                                    Vec2Of<F> random) const {
    const PickOf<F> pick = chances_for(receiver).pick(random.x);
    const SkyRegionOf<F> region = gather(regions, pick.index);
    const Vec2Of<F> fraction(pick.rest, random.y);
    const Vec3Of<F> direction = region.direction_at(fraction);
    const Vec3Of<F> radiance =
        map.radiance_at<F>({region.u_at(fraction), EnvironmentMap::place_of(direction).y});
    const F density = pick.chance / region.solid_angle();
    return {direction, kInfinity, radiance * (1 / density), density};
  }

  template <Real F>
  TL_INLINE F density(const LightReceiverOf<F>& receiver, Vec3Of<F> direction) const {
    const Vec2Of<F> cell = EnvironmentMap::place_of(direction) * cells_per_unit;
    const IndexOf<F> region = gather(region_of_cell, clamp_from_zero(to_int(cell.y), rows - 1) * columns +
                                                         clamp_from_zero(to_int(cell.x), columns - 1));
    return chances_for(receiver).chance_of(region) / gather(regions, region).solid_angle();
  }

 private:
  template <Real F>
  TL_INLINE Distribution<kRegions>::Reader<F> chances_for(const LightReceiverOf<F>& receiver) const {
    return {tables->regions.starts,
            IndexOf<F>(Heading::of(receiver.normal) * int(sizeof(Table) / sizeof(float)))};
  }
};

}  // namespace twinlight
