#include "trace/lights/emitter_tables.h"

#include <algorithm>

#include "trace/lights/merge_clusters.h"

namespace twinlight {
namespace {

struct GlowingPrimitive {
  u32 first_id, count;
  double brightness;  // of one triangle, roughly
};

std::vector<GlowingPrimitive> glowing_primitives(const DeviceScene& scene) {
  const Scene& source = scene.source();
  std::vector<GlowingPrimitive> found;
  for (size_t object = 0; object < source.objects.size(); ++object) {
    const u32 mesh = source.objects[object].mesh;
    const double area = double(scene.object_boxes()[object].half_area()) / scene.meshes()[mesh].element_count;
    u32 id = scene.objects()[object].first_id;
    for (const Primitive& primitive : source.meshes[mesh].primitives) {
      const Material& material = source.materials[primitive.material];
      if (primitive.topology == Topology::triangles && material.glows())
        found.push_back({id, primitive.element_count, luminance(material.emission) * area});
      id += primitive.element_count;
    }
  }
  return found;
}

struct PlaceEmitter {
  SceneView scene;
  const EmitterRun* runs;
  u32 run_count;
  Emitter* emitters;

  TL_INLINE void operator()(u32 number) const {
    const EmitterRun run =
        runs[find_interval(0, run_count, number, [&](u32 i) { return runs[i].first_number; })];
    const u32 id = run.first_id + (number - run.first_number);
    const Element element(scene, id);
    const Material& material = scene.materials[element.primitive(scene).material];
    const Triangle triangle = element.in_world(scene);
    const Vec3 normal = unit_at_any_scale(triangle.normal());
    emitters[number] = {
        triangle,
        scene.objects[element.object].is_mirrored ? -normal : normal,
        material.emission,
        0.5f * dot(normal, triangle.normal()),
        id,
        material.double_sided,
        material.emission_texture.texture != kNone || material.alpha_mode != AlphaMode::opaque};
  }
};

struct DescribeEmitter {
  SceneView scene;
  const Emitter* emitters;
  bool all_two_sided;
  LightLeaf* leaves;

  TL_INLINE float mean_luminance(const Emitter& emitter) const {
    if (!emitter.varies) return luminance(emitter.radiance);
    // The middles of the triangle's four quarters. Light that they miss is still found by rays that meet it.
    const Element element(scene, emitter.id);
    float sum = 0;
    for (const Vec2 sixths : {Vec2(1, 1), Vec2(4, 1), Vec2(1, 4), Vec2(2, 2)})
      sum += luminance(emission_at(scene, element, {sixths / 6.0f, {0.5f, 0}, {0, 0.5f}}));
    return sum / 4;
  }

  TL_INLINE void operator()(u32 number) const {
    const Emitter& emitter = emitters[number];
    const Vec3* corners = emitter.triangle.v;
    LightCluster cluster = {.center = interpolate(corners[0], corners[1], corners[2], Vec2(1.0f / 3))};
    for (int i = 0; i < 3; ++i) {
      cluster.radius = max_of(cluster.radius, length(corners[i] - cluster.center) * kRadiusMargin);
      cluster.variance += length_squared(corners[i] - cluster.center) / 12;
    }
    // Two faces count as a light that shines evenly, with their power.
    const bool has_two_faces = emitter.is_double_sided || all_two_sided;
    set_cone(cluster, emitter.front, has_two_faces ? kPi : kPi / 2, 1);
    cluster.intensity =
        clamp_to(mean_luminance(emitter) * emitter.area * (has_two_faces ? 0.5f : 1), 0.0f, 1e30f);
    leaves[number] = {cluster, 0};
  }
};

}  // namespace

Emitters list_emitters(Device& device, const DeviceScene& scene, Workspace& arrays, u32 most) {
  std::vector<GlowingPrimitive> primitives = glowing_primitives(scene);
  std::ranges::stable_sort(primitives, std::greater(), &GlowingPrimitive::brightness);
  std::vector<EmitterRun> runs;
  for (const GlowingPrimitive& primitive : primitives)
    if (primitive.count <= most) {
      runs.push_back({primitive.first_id, 0, primitive.count});
      most -= primitive.count;
    }
  std::ranges::sort(runs, {}, &EmitterRun::first_id);
  u32 count = 0;
  for (EmitterRun& run : runs) {
    run.first_number = count;
    count += run.count;
  }

  const PlaceEmitter place = {scene.view(), arrays.copy_of(runs), u32(runs.size()),
                              arrays.array<Emitter>(count)};
  device.for_each(count, place);
  return {place.emitters, place.runs, place.run_count, count};
}

void describe_emitters(Device& device, const DeviceScene& scene, const Emitters& emitters, bool all_two_sided,
                       LightLeaf* leaves) {
  device.for_each(emitters.count, DescribeEmitter{scene.view(), emitters.all, all_two_sided, leaves});
}

}  // namespace twinlight
