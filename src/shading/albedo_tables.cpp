#include "shading/albedo_tables.h"

#include <algorithm>

#include "shading/sheen.h"

namespace twinlight {
namespace {

// Each integrand takes the direction to the viewer, the roughness and a point of the unit square.

struct Reflection {
  static constexpr int kSamples = 233, kGenerator = 144;

  TL_INLINE Vec2 operator()(Vec3 out, float roughness, Vec2 point) const {
    const float alpha = alpha_of(roughness);
    const Vec3 facet = sample_visible_normal(alpha, out, {point.x, 1 - point.y});
    const float grazing = schlick_weight(dot(out, facet));
    return Vec2(1 - grazing, grazing) * unshadowed_share(alpha, out.z, mirrored(out, facet).z);
  }
};

struct Fibers {
  static constexpr int kSamples = 610, kGenerator = 377;

  TL_INLINE Vec2 operator()(Vec3 out, float roughness, Vec2 point) const {
    const Vec3 in = on_sphere(point.y, point.x + 0.5f), half = unit(in + out);
    return Vec2(2 * kPi * charlie_lobe({out.z, in.z, half.z, sheen_alpha_of(roughness)}));
  }
};

struct Solid {
  static constexpr int kSamples = 233, kGenerator = 144;
  float ior;

  TL_INLINE Vec2 operator()(Vec3 out, float roughness, Vec2 point) const {
    const float alpha = alpha_of(roughness);
    const Vec3 facet = sample_visible_normal(alpha, out, {point.x, 1 - point.y});
    const auto through = [&](float ratio) {
      return unshadowed_share(alpha, out.z, -refracted(out, facet, ratio).z);
    };
    return {through(1 / ior), lerp(through(ior), unshadowed_share(alpha, out.z, mirrored(out, facet).z),
                                   fresnel_reflectance(dot(out, facet), ior))};
  }
};

// On a Fibonacci lattice. Half a turn will do, by symmetry. The other number is warped towards 0, which is
// the tail of the facets or the horizon.
template <class Integrand>
struct Integrate {
  Grid<Vec2> grid;
  Integrand integrand;

  TL_INLINE void operator()(int x, int y, int /*layer*/) const {
    constexpr int kSamples = Integrand::kSamples;
    constexpr float kLast = AlbedoTable::kSide - 1;
    const float cosine = max_of(square(float(x) / kLast), 1e-4f);
    Vec2 sum(0);
    TL_NO_UNROLL
    for (int i = 0; i < kSamples; ++i) {
      const float turn = (float(i * Integrand::kGenerator % kSamples) + 0.5f) / (2 * kSamples);
      const float root = (float(i) + 0.5f) / kSamples;
      sum += integrand(on_sphere(cosine, 0), float(y) / kLast, {turn, square(root)}) * (2 * root);
    }
    grid.entry(x, y) = sum / float(kSamples);
  }
};

}  // namespace

AlbedoTable AlbedoTables::tabulate(Device& device, std::vector<Material>& materials) {
  constexpr int kSide = AlbedoTable::kSide;
  // Indices within a per cent share a table, which bounds the number of tables.
  constexpr float kTablesPerLog = 100;
  std::map<long, u32> glass_tables;
  for (Material& material : materials)
    if (material.is_glass() && material.has_volume())
      material.glass_table = glass_tables
                                 .try_emplace(std::lround(std::log(material.ior) * kTablesPerLog),
                                              AlbedoTable::kFirstGlass + glass_tables.size())
                                 .first->second;

  const bool has_sheen = std::ranges::any_of(materials, &Material::has_sheen);
  if (!entries_.empty() && has_sheen == has_sheen_ && glass_tables == of_glass_)
    return {{entries_.data(), kSide}};
  auto* entries = entries_.reserve(device, (AlbedoTable::kFirstGlass + glass_tables.size()) * kSide * kSide);
  has_sheen_ = has_sheen;
  of_glass_ = glass_tables;
  const auto fill = [&]<class Integrand>(size_t table, Integrand integrand) {
    device.for_each_pixel(kSide, kSide, 1,
                          Integrate<Integrand>{{entries + table * kSide * kSide, kSide}, integrand});
  };
  fill(AlbedoTable::kReflection, Reflection());
  if (has_sheen) fill(AlbedoTable::kSheen, Fibers());
  for (const auto& [step, table] : glass_tables) fill(table, Solid{std::exp(float(step) / kTablesPerLog)});
  return {{entries, kSide}};
}

}  // namespace twinlight
