// Picks directions towards the parts of the environment that matter to a surface. The map is cut into
// regions, and those into patches of nearly even brightness. The regions have their own chances for each way
// that a surface may face, and for each way that a glossy one may reflect.
#pragma once

#include "shading/environment_map.h"
#include "shading/gloss.h"
#include "trace/light_sample.h"
#include "trace/lights/distribution.h"

namespace twinlight {

/// A rectangle of the map. Solid angle is spread evenly over u and over the height y.
template <Real F>
struct alignas(kRecordAlignment<F>) SkyPatchOf {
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
using SkyPatch = SkyPatchOf<float>;

/// Rounds directions to the points on the outside of a cubic lattice. Its middle stands for a direction of
/// zero.
template <int kSide>
struct Headings {
  static constexpr int kCount = kSide * kSide * kSide, kMiddle = kSide / 2;

  template <Real F = float>
  static TL_INLINE IntOf<F> of(Vec3Of<F> direction) {
    const Vec3Of<F> at = direction * (kMiddle / max_of(largest(abs_of(direction)), 0.5f)) + kSide / 2.0f;
    return clamp_from_zero((to_int(at.x) * kSide + to_int(at.y)) * kSide + to_int(at.z), kCount - 1);
  }
  static Vec3 point(int heading) {
    return Vec3(heading / kSide / kSide, heading / kSide % kSide, heading % kSide) - float(kMiddle);
  }
};
using NormalHeadings = Headings<5>;
using MirrorHeadings = Headings<7>;

struct EnvironmentSampler {
  static constexpr int kRegions = 256, kPatchBits = 4, kPatchesPerRegion = 1 << kPatchBits;
  using RegionTable = Distribution<kRegions, 2048>;
  using PatchTable = Distribution<kPatchesPerRegion, 256>;

  // For each heading of a normal, and then of a reflection. Null if the environment is even.
  const RegionTable* tables;
  const float* irradiances;  // that each stands to find; 0 if all is better left to the material

  const PatchTable* patch_tables;  // for each region
  const SkyPatch* patches;
  const float* patch_densities;  // per solid angle, once their region is picked
  const u16* patch_of_cell;
  int columns, rows;
  Vec2 cells_per_unit;  // of u and v

  /// LightReceiver's `gloss`, for a reflection that gets so many sixteenths of the samples.
  template <Real F>
  static TL_INLINE IndexOf<F> gloss_of(Vec3Of<F> reflection, IndexOf<F> sixteenths) {
    return sixteenths << kHeadingBits | MirrorHeadings::of(reflection);
  }

  /// The reflection's share goes by the light that it stands to find.
  template <Real F>
  TL_INLINE IndexOf<F> gloss_of(Vec3Of<F> normal, const GlossOf<F>& gloss) const {
    if (!tables) return 0;
    const F of_gloss =
        gloss.albedo * gather(irradiances, MirrorHeadings::of(gloss.reflection) + NormalHeadings::kCount);
    const F of_rest = gloss.other_albedo * gather(irradiances, NormalHeadings::of(normal));
    return gloss_of<F>(
        gloss.reflection,
        clamp_from_zero(to_int(16 * of_gloss / max_of(of_gloss + of_rest, 1e-30f) + 0.5f), 16));
  }

  template <Real F>
  TL_INLINE F irradiance(const LightReceiverOf<F>& receiver) const {
    return tables ? gather(irradiances, NormalHeadings::of(receiver.normal)) : F(0.0f);
  }

  template <Real F>
  TL_INLINE LightSampleOf<F> sample(const EnvironmentMap& map, const LightReceiverOf<F>& receiver,
                                    Vec2Of<F> random) const {
    const Mixture<F> mixture = mixture_for(receiver);
    const F share = mixture.glossy_share;
    const MaskOf<F> is_glossy = random.x < share;
    const PickOf<F> region =
        RegionTable::Reader<F>{tables, select(is_glossy, mixture.glossy.number, mixture.matte.number)}.pick(
            select(is_glossy, random.x, random.x - share) / select(is_glossy, share, 1 - share));
    const PickOf<F> pick = PatchTable::Reader<F>{patch_tables, region.index}.pick(random.y);
    const SkyPatchOf<F> patch = gather(patches, region.index << kPatchBits | pick.index);

    const Vec2Of<F> fraction(region.rest, pick.rest);
    const Vec3Of<F> direction = patch.direction_at(fraction);
    const Vec3Of<F> radiance =
        map.radiance_at<F>({patch.u_at(fraction), EnvironmentMap::place_of(direction).y});
    const F density = mixture.chance_of(region.index) * pick.chance / patch.solid_angle();
    return {direction, kInfinity, radiance * (1 / density), density};
  }

  template <Real F>
  TL_INLINE F density(const LightReceiverOf<F>& receiver, Vec3Of<F> direction) const {
    const Vec2Of<F> cell = EnvironmentMap::place_of(direction) * cells_per_unit;
    const IndexOf<F> patch = gather(patch_of_cell, clamp_from_zero(to_int(cell.y), rows - 1) * columns +
                                                       clamp_from_zero(to_int(cell.x), columns - 1));
    return mixture_for(receiver).chance_of(patch >> kPatchBits) * gather(patch_densities, patch);
  }

 private:
  static constexpr int kHeadingBits = 9;
  static_assert(MirrorHeadings::kCount <= 1 << kHeadingBits && 16 << kHeadingBits < 1 << kGlossBits);

  template <Real F>
  struct Mixture {
    RegionTable::Reader<F> matte, glossy;
    F glossy_share;

    TL_INLINE F chance_of(IndexOf<F> region) const {
      return lerp(matte.chance_of(region), glossy.chance_of(region), glossy_share);
    }
  };

  template <Real F>
  TL_INLINE Mixture<F> mixture_for(const LightReceiverOf<F>& receiver) const {
    return {{tables, IndexOf<F>(NormalHeadings::of(receiver.normal))},
            {tables, (receiver.gloss & ((1 << kHeadingBits) - 1)) + NormalHeadings::kCount},
            to_float(receiver.gloss >> kHeadingBits) * (1 / 16.0f)};
  }
};

}  // namespace twinlight
