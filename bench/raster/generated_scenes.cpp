#include "generated_scenes.h"

#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "scene/inspect.h"

namespace twinlight::bench {
namespace {

// Gives the same numbers with every standard library, which the distributions do not.
class Random {
 public:
  float between(float low, float high) { return lerp(low, high, float(engine_() >> 8) * 0x1p-24f); }
  Vec3 in_box(float low, float high) { return {between(low, high), between(low, high), between(low, high)}; }
  Vec3 direction() { return direction_at({between(0, 1), acosf(between(-1, 1)) / kPi}); }

 private:
  std::mt19937 engine_{1};
};

Scene empty_stage(DVec3 eye, const Material& material) {
  Scene scene;
  scene.cameras = {{"", look_at(eye, {0, 0, 0}), Perspective{45}}};
  scene.materials = {material};
  scene.material_names = {"generated"};
  return scene;
}

constexpr Material kClay = {.base_color = {0.7f, 0.45f, 0.3f, 1}, .metallic = 0, .roughness = 0.5f};

// Starts a mesh and an object of it. The vertices and triangles added next belong to it.
void begin_object(Scene& scene, const DMat4& to_world = DMat4(1)) {
  const auto first = u32(scene.positions.size());
  scene.objects.push_back({"", u32(scene.meshes.size()), to_world});
  scene.meshes.push_back({{{.first_index = u32(scene.indices.size()),
                            .first_position = first,
                            .first_normal = first,
                            .first_uv = {first, kNone}}}});
}

struct SurfacePoint {
  Vec3 position, normal;
};

// A grid of quads over `surface(uv)`, whose front is where u runs right and v runs up.
template <class Surface>
void add_grid(Scene& scene, u32 columns, u32 rows, Surface surface) {
  Primitive& primitive = scene.meshes.back().primitives.back();
  for (u32 row = 0; row <= rows; ++row)
    for (u32 column = 0; column <= columns; ++column) {
      const Vec2 uv(float(column) / float(columns), float(row) / float(rows));
      const SurfacePoint point = surface(uv);
      scene.positions.push_back(point.position);
      scene.normals.push_back(point.normal);
      scene.uvs.push_back(uv);
      const u32 here = primitive.vertex_count++, below = here - columns - 1;
      if (row == 0 || column == 0) continue;
      scene.indices.insert(scene.indices.end(), {below - 1, below, here, below - 1, here, here - 1});
      primitive.element_count += 2;
    }
}

void add_square(Scene& scene, Vec3 center, Vec3 normal, float side) {
  const Basis basis = Basis::around(normal);
  add_grid(scene, 1, 1, [&](Vec2 uv) {
    return SurfacePoint{center + basis.to_world(Vec3((uv - 0.5f) * side, 0)), normal};
  });
}

void add_ball(Scene& scene, u32 rows, float radius, float ripple) {
  add_grid(scene, 2 * rows, rows, [&](Vec2 uv) {
    const Vec3 outward = direction_at(1.0f - uv);
    return SurfacePoint{outward * (radius + ripple * sinf(80 * kPi * uv.x) * sinf(40 * kPi * uv.y)), outward};
  });
}

// A pointed leaf that covers about half of its card.
Image leaf_image() {
  constexpr int kSide = 256;
  Image image = {kSide, kSide, {}};
  for (int row = 0; row < kSide; ++row)
    for (int column = 0; column < kSide; ++column) {
      const float along = (float(row) + 0.5f) / kSide, across = fabsf((float(column) + 0.5f) / kSide - 0.5f);
      const u32 green = 140 + u32(30 + 30 * sinf(60 * (along - across)));
      const u32 alpha = across < 0.4f * sinf(kPi * along) ? 255 : 0;
      image.texels.push_back(70 | green << 8 | 40 << 16 | alpha << 24);
    }
  return image;
}

}  // namespace

Scene sheets(int count, float alpha) {
  Material material = kClay;
  material.base_color.w = alpha;
  if (alpha < 1) material.alpha_mode = AlphaMode::blend;
  Scene scene = empty_stage({0, 0, 2}, material);
  for (int i = 0; i < count; ++i) {
    begin_object(scene);
    add_square(scene, {0, 0, float(i) / float(count)}, {0, 0, 1}, 4);
  }
  return scene;
}

Scene foliage(int leaves) {
  Scene scene = empty_stage({0, 0.5, 2.2}, {.metallic = 0,
                                            .roughness = 0.6f,
                                            .alpha_mode = AlphaMode::mask,
                                            .double_sided = true,
                                            .base_color_texture = {.texture = 0}});
  scene.add_image(leaf_image());
  scene.textures = {Texture{}};
  begin_object(scene);
  Random random;
  for (int i = 0; i < leaves; ++i) {
    const Vec3 outward = random.direction();
    const Vec3 center = outward * Vec3(1.6f, 1, 1) * cbrtf(random.between(0, 1));
    add_square(scene, center, random.direction(), 0.04f);
  }
  return scene;
}

Scene small_objects(int count) {
  Scene scene = empty_stage({0, 0.5, 3}, kClay);
  Random random;
  for (int i = 0; i < count; ++i) {
    begin_object(scene, glm::translate(DMat4(1), DVec3(random.in_box(-1, 1) * Vec3(1.8f, 1, 1))));
    add_ball(scene, 5, random.between(0.008f, 0.02f), 0);
  }
  return scene;
}

Scene cube() {
  Scene scene = empty_stage({1.4, 1.1, 1.8}, kClay);
  begin_object(scene);
  for (int face = 0; face < 6; ++face) {
    const Vec3 normal = with_component(Vec3(0), face % 3, face < 3 ? 1 : -1);
    add_square(scene, normal * 0.5f, normal, 1);
  }
  return scene;
}

Scene dense_ball(int triangles) {
  Scene scene = empty_stage({0, 0.5, 2.7}, kClay);
  begin_object(scene);
  add_ball(scene, u32(std::lround(std::sqrt(triangles / 4))), 1, 0.01f);
  return scene;
}

Scene with_point_lights(Scene scene, int count, float range) {
  const Bounds bounds = world_bounds(scene);
  Random random;
  for (int i = 0; i < count; ++i) {
    const DVec3 share = DVec3(random.in_box(0.1f, 0.9f)) * DVec3(1, 0.5, 1);
    scene.lights.push_back({.intensity = random.in_box(0.2f, 1),
                            .position = glm::mix(bounds.low, bounds.high, share),
                            .range = range});
  }
  return scene;
}

}  // namespace twinlight::bench
