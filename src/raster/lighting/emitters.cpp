#include "raster/lighting/emitters.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "core/color.h"
#include "shading/element.h"

namespace twinlight {
namespace {

// An object's glow is a faint detail if its mean over the whole object, and its peak, are below these
// multiples of the environment's mean radiance.
constexpr float kFaintMean = 0.05f, kFaintPeak = 8;
// The environment's light is not stopped by what glows. So below twice its radiance, a surface is nearer to
// the truth if it adds nothing.
constexpr float kDimPeak = 2;

float mean_luminance(const Environment& environment) {
  double sum = 0, weights = 0;
  for (int row = 0; row < environment.height; ++row) {
    const double weight = std::sin((row + 0.5) * kPi / environment.height);
    for (int column = 0; column < environment.width; ++column)
      sum += weight * luminance(environment.radiance[size_t(row) * environment.width + column]);
    weights += weight * environment.width;
  }
  return float(sum / weights);
}

// One triangle's attributes, at weights of its second and third corners.
struct Patch {
  const Scene& scene;
  const Primitive& primitive;
  const u32* indices;

  Vec2 uv(const TextureSlot& slot, Vec2 weights) const {
    const u32 first = primitive.first_uv[slot.uv_set];
    const auto corner = [&](int i) { return first == kNone ? Vec2(0) : scene.uvs[first + indices[i]]; };
    const Vec2 at = interpolate(corner(0), corner(1), corner(2), weights);
    return slot.offset + slot.u_axis * at.x + slot.v_axis * at.y;
  }

  u32 nearest_texel(const TextureSlot& slot, Vec2 weights) const {
    if (slot.texture == kNone) return 0xffffffff;
    const Texture& texture = scene.textures[slot.texture];
    const Image& image = *scene.images[texture.image];
    const Vec2 at = uv(slot, weights);
    const Taps x(at.x, image.width, texture.wrap_u), y(at.y, image.height, texture.wrap_v);
    return image.texels[size_t(y.weight < 0.5f ? y.first : y.second) * image.width +
                        (x.weight < 0.5f ? x.first : x.second)];
  }

  float opacity(const Material& material, Vec2 weights) const {
    if (material.alpha_mode == AlphaMode::opaque) return 1;
    const auto corner = [&](int i) {
      return primitive.first_color == kNone ? 1 : scene.colors[primitive.first_color + indices[i]].w;
    };
    const float alpha = material.base_color.w * interpolate(corner(0), corner(1), corner(2), weights) *
                        float(nearest_texel(material.base_color_texture, weights) >> 24) / 255;
    return material.alpha_mode == AlphaMode::mask ? float(alpha >= material.alpha_cutoff) : alpha;
  }

  // From a lattice of points. A mesh of many triangles needs only a few in each.
  Vec3 mean_emission(const Material& material) const {
    static const auto kDecoded = [] {
      std::array<float, 256> decoded = {};
      for (int byte = 0; byte < 256; ++byte) decoded[byte] = srgb_to_linear(float(byte) / 255);
      return decoded;
    }();
    if (material.emission_texture.texture == kNone && material.alpha_mode == AlphaMode::opaque)
      return material.emission;
    const u32 count = clamp_to(16384 / primitive.element_count, 4u, 1024u);
    Vec3 sum(0);
    for (u32 i = 0; i < count; ++i) {
      const float out = sqrtf((float(i) + 0.5f) / float(count)),
                  across = glm::fract(float(i) * 0.618034f + 0.5f);
      const Vec2 weights = Vec2(1 - across, across) * out;
      const u32 texel = nearest_texel(material.emission_texture, weights);
      sum += Vec3(kDecoded[texel & 255], kDecoded[texel >> 8 & 255], kDecoded[texel >> 16 & 255]) *
             opacity(material, weights);
    }
    return material.emission * sum / float(count);
  }
};

// For each vertex, the mean position of those that triangles connect it with.
std::vector<Vec3> centers_of_parts(const Scene& scene, const Primitive& primitive) {
  std::vector<u32> parents(primitive.vertex_count);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](u32 vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  const u32* indices = &scene.indices[primitive.first_index];
  for (size_t corner = 0; corner < size_t(3) * primitive.element_count; ++corner)
    parents[root(indices[corner])] = root(indices[corner - corner % 3]);
  std::vector<DVec4> sums(parents.size(), DVec4(0));
  for (u32 vertex = 0; vertex < parents.size(); ++vertex)
    sums[root(vertex)] += DVec4(scene.positions[primitive.first_position + vertex], 1);
  std::vector<Vec3> centers(parents.size());
  for (u32 vertex = 0; vertex < parents.size(); ++vertex)
    centers[vertex] = sums[root(vertex)] / sums[root(vertex)].w;
  return centers;
}

// Adds a primitive's emitters, and returns the area of all its triangles.
float add_primitive(const Scene& scene, const Primitive& primitive, const DMat4& to_device, const Box& bounds,
                    std::vector<GlowingTriangle>& emitters) {
  const Material& material = scene.materials[primitive.material];
  const Affine transform = Affine::from(to_device);
  const bool is_mirrored = glm::determinant(DMat3(to_device)) < 0;
  const bool glows = material.glows();
  const std::vector<Vec3> centers = glows ? centers_of_parts(scene, primitive) : std::vector<Vec3>();
  const size_t first = emitters.size();
  DVec3 vector_area(0);
  double area = 0, volume = 0;
  Box box = Box::empty();
  for (u32 element = 0; element < primitive.element_count; ++element) {
    const u32* indices = &scene.indices[primitive.first_index + size_t(3) * element];
    const auto corner = [&](int i) {
      return transform.point(scene.positions[primitive.first_position + indices[i]]);
    };
    const Triangle triangle = {{corner(0), corner(is_mirrored ? 2 : 1), corner(is_mirrored ? 1 : 2)}};
    const DVec3 own = DVec3(triangle.normal()) / 2.0;
    const double own_area = glm::length(own);
    area += own_area;
    vector_area += own;
    volume += glm::dot(own, DVec3(triangle.v[0] - transform.translation)) / 3;
    box = merge(box, triangle.box());
    if (!glows || !(float(own_area) > 0)) continue;
    const Vec3 radiance = Patch{scene, primitive, indices}.mean_emission(material);
    if (largest(radiance) > 0)
      emitters.push_back(
          {triangle, own / own_area, float(own_area), radiance, transform.point(centers[indices[0]])});
  }

  // The inside of a closed lamp lights nothing, unless the scene is in there.
  const bool is_closed = glm::length(vector_area) < 1e-3 * area && volume > 1e-3 * std::pow(area, 1.5);
  const bool holds_scene = smallest(box.size() - bounds.size() * 0.9f) >= 0;
  if (material.double_sided && (!is_closed || holds_scene))
    for (size_t i = first, end = emitters.size(); i < end; ++i) {
      GlowingTriangle back = emitters[i];
      std::swap(back.triangle.v[1], back.triangle.v[2]);
      back.normal = -back.normal;
      back.lamp_center.x +=
          1e-4f * largest(box.size()) + 1e-6f * std::abs(back.lamp_center.x);  // a lamp of its own
      emitters.push_back(back);
    }
  return float(area);
}

}  // namespace

std::vector<GlowingTriangle> find_emitters(const Scene& scene, const std::function<DMat4(u32)>& to_world_of,
                                           DVec3 origin, const Box& bounds) {
  const auto glows = [&](const Primitive& p) { return scene.materials[p.material].glows(); };
  std::optional<float> ambient;
  std::vector<GlowingTriangle> emitters;
  for (u32 object = 0; object < scene.objects.size(); ++object) {
    const std::vector<Primitive>& primitives = scene.meshes[scene.objects[object].mesh].primitives;
    if (std::ranges::none_of(primitives, glows)) continue;
    DMat4 to_device = to_world_of(object);
    to_device[3] -= DVec4(origin, 0);
    const size_t first = emitters.size();
    float area = 0, power = 0, peak = 0;
    for (const Primitive& primitive : primitives)
      if (primitive.topology == Topology::triangles)
        area += add_primitive(scene, primitive, to_device, bounds, emitters);
    for (const GlowingTriangle& emitter : std::span(emitters).subspan(first)) {
      power += luminance(emitter.radiance) * emitter.area;
      peak = max_of(peak, luminance(emitter.radiance));
    }
    if (!ambient) ambient = scene.environment ? mean_luminance(*scene.environment) : 0;
    if (peak < (power < kFaintMean * *ambient * area ? kFaintPeak : kDimPeak) * *ambient)
      emitters.resize(first);
  }
  return emitters;
}

}  // namespace twinlight
