#include "raster/lighting/emitters.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/color.h"
#include "shading/texture.h"

namespace twinlight {
namespace {

// An object's glow is a faint detail if its mean over the whole object, and its peak, are below these
// multiples of the environment's mean radiance.
constexpr float kFaintMean = 0.05f, kFaintPeak = 8;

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

// From a lattice of points, about as many as the triangle has texels, up to a limit.
Vec3 mean_texel(const Scene& scene, const Primitive& primitive, const u32* indices, const TextureSlot& slot) {
  static const auto kDecoded = [] {
    std::array<float, 256> decoded = {};
    for (int byte = 0; byte < 256; ++byte) decoded[byte] = srgb_to_linear(float(byte) / 255);
    return decoded;
  }();
  const Texture& texture = scene.textures[slot.texture];
  const Image& image = scene.images[texture.image];
  const auto corner = [&](int i) {
    const u32 first = primitive.first_uv[slot.uv_set];
    const Vec2 uv = first == kNone ? Vec2(0) : scene.uvs[first + indices[i]];
    return slot.offset + slot.u_axis * uv.x + slot.v_axis * uv.y;
  };
  const Vec2 first = corner(0), edge1 = corner(1) - first, edge2 = corner(2) - first;
  const int count = int(
      clamp_to(sqrtf(fabsf(cross(edge1, edge2)) * float(image.width) * float(image.height)), 4.0f, 256.0f));
  Vec3 sum(0);
  for (int i = 0; i < count; ++i) {
    const float out = sqrtf((float(i) + 0.5f) / float(count)),
                across = glm::fract(float(i) * 0.618034f + 0.5f);
    const Vec2 uv = first + lerp(edge1, edge2, across) * out;
    const Taps x(uv.x, image.width, texture.wrap_u), y(uv.y, image.height, texture.wrap_v);
    const u32 texel = image.texels[size_t(y.weight < 0.5f ? y.first : y.second) * image.width +
                                   (x.weight < 0.5f ? x.first : x.second)];
    sum += Vec3(kDecoded[texel & 255], kDecoded[texel >> 8 & 255], kDecoded[texel >> 16 & 255]);
  }
  return sum / float(count);
}

// Adds a primitive's emitters, and returns the area of all its triangles.
float add_primitive(const Scene& scene, const Primitive& primitive, const DMat4& to_device, const Box& bounds,
                    std::vector<Emitter>& emitters) {
  const Material& material = scene.materials[primitive.material];
  const Affine transform = Affine::from(to_device);
  const bool is_mirrored = glm::determinant(DMat3(to_device)) < 0;
  const Vec3 emission =
      material.unlit
          ? Vec3(0)
          : material.emission * (material.alpha_mode == AlphaMode::blend ? material.base_color.w : 1);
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
    area += own_area, vector_area += own,
        volume += glm::dot(own, DVec3(triangle.v[0] - transform.translation)) / 3;
    box = merge(box, triangle.box());
    if (largest(emission) == 0 || !(float(own_area) > 0)) continue;
    const TextureSlot& slot = material.emission_texture;
    const Vec3 radiance =
        slot.texture == kNone ? emission : emission * mean_texel(scene, primitive, indices, slot);
    if (largest(radiance) > 0) emitters.push_back({triangle, own / own_area, float(own_area), radiance});
  }

  // The inside of a closed lamp lights nothing, unless the scene is in there.
  const bool is_closed = glm::length(vector_area) < 1e-3 * area && volume > 1e-3 * std::pow(area, 1.5);
  const bool holds_scene = smallest(box.size() - bounds.size() * 0.9f) >= 0;
  if (material.double_sided && (!is_closed || holds_scene))
    for (size_t i = first, end = emitters.size(); i < end; ++i) {
      Emitter back = emitters[i];
      std::swap(back.triangle.v[1], back.triangle.v[2]);
      back.normal = -back.normal;
      emitters.push_back(back);
    }
  return float(area);
}

}  // namespace

std::vector<Emitter> find_emitters(const Scene& scene, DVec3 origin, const Box& bounds) {
  const auto glows = [&](const Primitive& p) { return largest(scene.materials[p.material].emission) > 0; };
  std::optional<float> ambient;
  std::vector<Emitter> emitters;
  for (const Object& object : scene.objects) {
    const std::vector<Primitive>& primitives = scene.meshes[object.mesh].primitives;
    if (std::ranges::none_of(primitives, glows)) continue;
    DMat4 to_device = object.to_world;
    to_device[3] -= DVec4(origin, 0);
    const size_t first = emitters.size();
    float area = 0, power = 0, peak = 0;
    for (const Primitive& primitive : primitives)
      if (primitive.topology == Topology::triangles)
        area += add_primitive(scene, primitive, to_device, bounds, emitters);
    for (const Emitter& emitter : std::span(emitters).subspan(first))
      power += luminance(emitter.radiance) * emitter.area, peak = max_of(peak, luminance(emitter.radiance));
    if (!ambient) ambient = scene.environment ? mean_luminance(*scene.environment) : 0;
    if (power < kFaintMean * *ambient * area && peak < kFaintPeak * *ambient) emitters.resize(first);
  }
  return emitters;
}

}  // namespace twinlight
