#include "scene/validate.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cfloat>
#include <map>
#include <span>

namespace twinlight {
namespace {

constexpr float kMaxIor = 1000, kMaxLightRadius = 1e8f, kThickestFilm = 1e6f;
constexpr float kMaxDispersion = 39;  // at 40, red would have an index of 1

template <class... Args>
void require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) throw FileError(fmt::format(message, std::forward<Args>(args)...));
}

// Whether the test holds for any value. It never stops early, so that the loop is vectorized.
template <class T, class Test>
bool any_in_parallel(std::span<T> values, Test test) {
  std::atomic<bool> found = false;
  tbb::parallel_for(tbb::blocked_range<size_t>(0, values.size(), 1 << 16), [&](const auto& range) {
    u32 any = 0;
    for (size_t i = range.begin(); i < range.end(); ++i) any |= u32(test(values[i]));
    if (any) found = true;
  });
  return found;
}

template <class Vector>
std::span<float> floats_of(std::vector<Vector>& vectors) {
  return {reinterpret_cast<float*>(vectors.data()), vectors.size() * Vector::length()};
}

constexpr auto kIsNotFinite = [](float x) { return !(std::abs(x) <= FLT_MAX); };

// As floats, which is what kernels get.
template <class Vector>
bool is_finite(const Vector& v) {
  for (int i = 0; i < Vector::length(); ++i)
    if (!(std::abs(v[i]) <= FLT_MAX)) return false;
  return true;
}

template <class Vector>
void clamp_each(Vector& v, float high) {
  for (int i = 0; i < Vector::length(); ++i) v[i] = clamp_to(v[i], 0.0f, high);
}

void zero_if_not_finite(std::span<float> values) {
  if (any_in_parallel(values, kIsNotFinite)) std::ranges::replace_if(values, kIsNotFinite, 0.0f);
}

std::span<const u32> indices_of(const Scene& scene, const Primitive& primitive) {
  return {&scene.indices[primitive.first_index],
          size_t(primitive.element_count) * size_t(primitive.topology)};
}

void check_transform(DMat4& m, std::string_view kind, size_t index) {
  require(is_finite(m[0]) && is_finite(m[1]) && is_finite(m[2]) && is_finite(m[3]),
          "{} {} has a transform that is not finite", kind, index + 1);
  m[0].w = m[1].w = m[2].w = 0;
  m[3].w = 1;
}

void check_images(const Scene& scene) {
  for (const auto& shared : scene.images) {
    const Image& image = *shared;
    require(min_of(image.width, image.height) >= 1 && max_of(image.width, image.height) <= kMaxPictureSide,
            "an image is {}x{}, but a side must be from 1 to {}", image.width, image.height, kMaxPictureSide);
    require(image.texels.size() == size_t(image.width) * image.height, "an image's texels do not fill it");
  }
  for (const Texture& texture : scene.textures)
    require(texture.image < scene.images.size(), "a texture has no image");
}

void check_ranges(const Scene& scene, const Primitive& primitive) {
  const auto fits = [&](u32 first, const auto& array) {
    return first == kNone || u64(first) + primitive.vertex_count <= array.size();
  };
  require(primitive.first_position != kNone && fits(primitive.first_position, scene.positions) &&
              fits(primitive.first_normal, scene.normals) && fits(primitive.first_tangent, scene.tangents) &&
              fits(primitive.first_color, scene.colors) && fits(primitive.first_uv[0], scene.uvs) &&
              fits(primitive.first_uv[1], scene.uvs),
          "a primitive's vertices lie outside the scene's arrays");
  require(
      primitive.first_index + u64(primitive.element_count) * u64(primitive.topology) <= scene.indices.size(),
      "a primitive's indices lie outside the scene's array");
}

void arrange_primitives(Scene& scene) {
  const u32 default_material = u32(scene.materials.size());
  scene.material_names.resize(default_material);
  for (Mesh& mesh : scene.meshes) {
    std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.element_count == 0; });
    std::ranges::stable_sort(mesh.primitives, std::greater(), &Primitive::topology);
    for (Primitive& primitive : mesh.primitives) {
      check_ranges(scene, primitive);
      if (primitive.material < default_material) continue;
      require(primitive.material == kNone, "a primitive names a material that is absent");
      primitive.material = default_material;
      scene.materials.resize(default_material + 1);
      scene.material_names.resize(default_material + 1, "default");
    }
  }
}

void check_objects(Scene& scene) {
  for (size_t i = 0; i < scene.objects.size(); ++i) {
    require(scene.objects[i].mesh < scene.meshes.size(), "object {} names a mesh that is absent", i + 1);
    check_transform(scene.objects[i].to_world, "object", i);
  }
  std::vector<u64> sizes(scene.meshes.size());
  for (size_t i = 0; i < sizes.size(); ++i)
    for (const Primitive& primitive : scene.meshes[i].primitives) sizes[i] += primitive.element_count;
  u64 count = 0;
  for (const Object& object : scene.objects) count += sizes[object.mesh];
  require(count < kNone, "has {} triangles, lines and points, with instances counted; the limit is {}", count,
          kNone - 1);
}

void check_indices(const Scene& scene) {
  // Any number of primitives may share their indices.
  std::map<std::array<u32, 4>, const Primitive*> distinct;
  for (const Mesh& mesh : scene.meshes)
    for (const Primitive& p : mesh.primitives)
      distinct.try_emplace({p.first_index, p.element_count, p.vertex_count, u32(p.topology)}, &p);
  tbb::parallel_for_each(distinct, [&](const auto& entry) {
    const Primitive& primitive = *entry.second;
    const auto is_outside = [end = primitive.vertex_count](u32 index) { return index >= end; };
    require(!any_in_parallel(indices_of(scene, primitive), is_outside),
            "a primitive has an index beyond its {} vertices", primitive.vertex_count);
  });
}

// Moves the elements onto a good vertex, so that they do not stretch the bounds. Gives their number.
u64 collapse_broken_elements(Scene& scene, Primitive& primitive) {
  const auto is_good = [&](u32 index) {
    return is_finite(scene.positions[primitive.first_position + index]);
  };
  const std::span<const u32> shared = indices_of(scene, primitive);
  if (std::ranges::all_of(shared, is_good)) return 0;
  std::vector<u32> own(shared.begin(), shared.end());
  const auto first_good = std::ranges::find_if(own, is_good);
  const u32 refuge = first_good == own.end() ? own[0] : *first_good;
  u64 count = 0;
  for (size_t i = 0; i < own.size(); i += size_t(primitive.topology)) {
    const std::span<u32> corners(&own[i], size_t(primitive.topology));
    if (!std::ranges::all_of(corners, is_good)) {
      std::ranges::fill(corners, refuge);
      ++count;
    }
  }
  primitive.first_index = u32(scene.indices.size());
  scene.indices.insert(scene.indices.end(), own.begin(), own.end());
  return count;
}

void repair_positions(Scene& scene, const Warn& warn) {
  if (!any_in_parallel(floats_of(scene.positions), kIsNotFinite)) return;
  u64 count = 0;
  // Primitives that share their indices and vertices share the repair too.
  std::map<std::array<u32, 4>, std::pair<u64, u32>> repairs;
  for (Mesh& mesh : scene.meshes)
    for (Primitive& p : mesh.primitives) {
      const auto [entry, is_new] =
          repairs.try_emplace({p.first_index, p.element_count, p.first_position, u32(p.topology)});
      auto& [collapsed, first_index] = entry->second;
      if (is_new) {
        collapsed = collapse_broken_elements(scene, p);
        first_index = p.first_index;
      }
      count += collapsed;
      p.first_index = first_index;
    }
  zero_if_not_finite(floats_of(scene.positions));
  if (count > 0 && warn) warn(fmt::format("elements with a NaN or infinite vertex are left out: {}", count));
}

}  // namespace

void repair(Material& material, size_t texture_count) {
  clamp_each(material.base_color, 1);
  clamp_each(material.emission, kMaxRadiance);
  clamp_each(material.specular_color, 1e6f);  // it scales a reflectance, and may exceed 1
  for (float* factor :
       {&material.metallic, &material.roughness, &material.specular, &material.transmission,
        &material.occlusion_strength, &material.sheen_roughness, &material.clearcoat,
        &material.clearcoat_roughness, &material.translucency, &material.iridescence, &material.anisotropy})
    *factor = saturate(*factor);
  for (float* ior : {&material.ior, &material.film_ior}) *ior = clamp_to(*ior, 1.0f, kMaxIor);
  for (float* thickness : {&material.thinnest_film, &material.thickest_film})
    *thickness = clamp_to(*thickness, 0.0f, kThickestFilm);
  material.dispersion = clamp_to(material.dispersion, 0.0f, kMaxDispersion);
  if (!is_finite(material.anisotropy_turn)) material.anisotropy_turn = {1, 0};
  clamp_each(material.translucency_color, 1);
  material.alpha_cutoff = clamp_to(material.alpha_cutoff, 0.0f, 2.0f);  // above 1, it hides everything
  clamp_each(material.sheen_color, 1);
  clamp_each(material.absorption, 1e30f);
  material.thickness = clamp_to(material.thickness, 0.0f, 1e30f);
  for (float* scale : {&material.normal_scale, &material.clearcoat_normal_scale})
    if (!std::isfinite(*scale)) *scale = 1;
  for_each_slot(material, [&](TextureSlot& slot, TexelUse /*use*/) {
    require(slot.texture == kNone || slot.texture < texture_count,
            "a material names a texture that is absent");
    require(slot.uv_set < 2, "a material names UV set {}, but there are two", slot.uv_set);
    if (!is_finite(slot.offset) || !is_finite(slot.u_axis) || !is_finite(slot.v_axis))
      slot = {slot.texture, slot.uv_set};
  });
}

void repair(Light& light) {
  const bool has_direction = is_finite(light.direction) && light.direction != Vec3(0);
  require(is_finite(light.position) && (has_direction || light.kind == LightKind::point),
          "the light {:?} has no usable position or direction", light.name);
  light.direction = has_direction ? Vec3(glm::normalize(DVec3(light.direction))) : Light().direction;
  clamp_each(light.intensity, kMaxRadiance);
  if (!(light.range > 0)) light.range = kInfinity;
  light.outer_angle = clamp_to(light.outer_angle, 0.0f, kPi / 2);
  light.inner_angle = clamp_to(light.inner_angle, 0.0f, light.outer_angle);
  light.radius = clamp_to(light.radius, 0.0f, kMaxLightRadius);
  light.angular_diameter = clamp_to(light.angular_diameter, 0.0f, kPi);
}

void validate(Scene& scene, const Warn& warn) {
  check_images(scene);
  for (Material& material : scene.materials) repair(material, scene.textures.size());
  for (Light& light : scene.lights) repair(light);
  for (size_t i = 0; i < scene.cameras.size(); ++i) check_transform(scene.cameras[i].to_world, "camera", i);
  if (std::optional<Environment>& map = scene.environment) {
    require(map->width > 0 && map->height > 0 && map->radiance.size() == size_t(map->width) * map->height,
            "the environment's texels do not fill it");
    for (Vec3& radiance : map->radiance) clamp_each(radiance, kMaxRadiance);
  }

  arrange_primitives(scene);
  check_objects(scene);
  check_indices(scene);
  repair_positions(scene, warn);
  require(scene.indices.size() < kNone, "has {} indices; the limit is {}", scene.indices.size(), kNone - 1);
  for (const auto values : {floats_of(scene.normals), floats_of(scene.tangents), floats_of(scene.uvs)})
    zero_if_not_finite(values);
  for (float& value : floats_of(scene.colors)) value = saturate(value);
}

}  // namespace twinlight
