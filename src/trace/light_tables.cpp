#include "trace/light_tables.h"

#include <algorithm>

#include "trace/lights/emitter_tables.h"
#include "trace/lights/merge_clusters.h"

namespace twinlight {
namespace {

LightLeaf leaf_of(const Light& light, DVec3 origin) {
  const PunctualLight placed = PunctualLight::of(light, origin);
  const bool is_sun = light.kind == LightKind::sun;
  LightCluster cluster = {.center = is_sun ? -light.direction : placed.position,
                          .radius = placed.radius * kRadiusMargin,
                          .intensity = luminance(light.intensity),
                          .variance = is_sun ? 0 : square(placed.radius),
                          .inverse_range_squared = is_sun ? 0 : placed.inverse_range_squared};
  set_cone(cluster, light.direction, light.kind == LightKind::spot ? light.outer_angle + kConeMargin : kPi,
           1 / std::sin(max_of(light.outer_angle - light.inner_angle, kConeMargin)));
  return {cluster, placed.radius};
}

// Both trees number their lights as the scene does, so each leaves the other's dark.
std::vector<LightLeaf> punctual_leaves(const DeviceScene& scene, bool of_suns) {
  std::vector<LightLeaf> leaves;
  for (const Light& light : scene.source().lights)
    leaves.push_back((light.kind == LightKind::sun) == of_suns ? leaf_of(light, scene.origin())
                                                               : LightLeaf{});
  return leaves;
}

}  // namespace

LightTables::LightTables(Device& device, const DeviceScene& scene, const EnvironmentSampler& environment,
                         bool all_two_sided)
    : arrays_(device), all_two_sided_(all_two_sided) {
  const Scene& source = scene.source();
  const u32 punctual_count = sampler_.first_emitter = u32(source.lights.size());
  sampler_.emitters = list_emitters(device, scene, arrays_);
  Buffer<LightLeaf> leaves(device, punctual_count + sampler_.emitters.count);

  leaves.upload(punctual_leaves(scene, true));
  sampler_.suns = build_light_tree(device, leaves.data(), punctual_count, arrays_);
  leaves.upload(punctual_leaves(scene, false));
  describe_emitters(device, scene, sampler_.emitters, all_two_sided, leaves.data() + punctual_count);
  sampler_.lamps = build_light_tree(device, leaves.data(), u32(leaves.size()), arrays_);
  sampler_.environment = environment;

  const auto has_size = [](const Light& light) { return PunctualLight::of(light, DVec3(0)).radius > 0; };
  const auto shines = [](const Material& m) { return m.unlit || m.glows(); };
  sampler_.has_sized_lights = std::ranges::any_of(source.lights, has_size);
  sampler_.can_be_met =
      sampler_.has_sized_lights || source.environment || std::ranges::any_of(source.materials, shines);
}

}  // namespace twinlight
