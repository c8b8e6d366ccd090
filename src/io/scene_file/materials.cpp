#include "io/scene_file/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/exponential.hpp>

#include "scene/patterns.h"

namespace twinlight::scene_file {
namespace {

constexpr std::pair<const char*, float Material::*> kNumbers[] = {
    {"metallic", &Material::metallic},
    {"roughness", &Material::roughness},
    {"specular", &Material::specular},
    {"ior", &Material::ior},
    {"normal_strength", &Material::normal_scale},
    {"transmission", &Material::transmission},
    {"dispersion", &Material::dispersion},
    {"translucency", &Material::translucency},
    {"clearcoat", &Material::clearcoat},
    {"clearcoat_roughness", &Material::clearcoat_roughness},
    {"sheen_roughness", &Material::sheen_roughness},
    {"anisotropy", &Material::anisotropy},
    {"iridescence", &Material::iridescence},
    {"iridescence_thickness", &Material::thickest_film},
    {"iridescence_ior", &Material::film_ior}};

constexpr std::pair<const char*, MapKind> kTextures[] = {
    {"color", MapKind::color},       {"emission", MapKind::emission}, {"roughness", MapKind::roughness},
    {"metallic", MapKind::metallic}, {"normal", MapKind::normal},     {"alpha", MapKind::opacity}};

void read_factors(const Value& table, bool takes_defaults, Material& material) {
  const bool was_glass = material.is_glass();
  const auto read = [&](const char* key, auto take) {
    if (const Value value = table[key]; value ? !value.is_table() : takes_defaults) take(value);
  };
  for (const auto& [key, member] : kNumbers)
    read(key, [&, own = member](const Value& value) { material.*own = float(value.number()); });
  read("color", [&](const Value& value) { material.base_color = {value.color(), material.base_color.w}; });
  read("sheen", [&](const Value& value) { material.sheen_color = value.color(); });
  read("translucency_color", [&](const Value& value) { material.translucency_color = value.color(); });
  read("unlit", [&](const Value& value) { material.unlit = value.flag(); });
  read("two_sided", [&](const Value& value) { material.double_sided = value.flag(); });
  read("alpha", [&](const Value& value) {
    material.base_color.w = float(value.number());
    if (value.number() < 1) material.alpha_mode = AlphaMode::blend;
  });
  read("anisotropy_rotation", [&](const Value& value) {
    const double angle = value.number() * kRadiansPerDegree;
    material.anisotropy_turn = {std::cos(angle), std::sin(angle)};
  });
  // Shapes are one unit across before they are scaled.
  if (table["thin"] || (material.is_glass() && !was_glass))
    material.thickness = material.is_glass() && !table["thin"].flag() ? 1 : 0;
  read("absorption_color", [&](const Value& value) {
    material.absorption =
        -glm::log(max_of(value.color(), Vec3(1e-30f))) / float(table["absorption_distance"].number());
  });
  if (const Value emission = table["emission"])
    material.emission = emission.is_table() ? Vec3(1) : emission.color();
  material.emission *= float(table["emission_strength"].number());
}

Map read_map(const Value& table, MapKind kind, ReadCache* cache) {
  Map map = {.place = table.place() + ": "};
  const Vec2 repeat = table["repeat"].pair();
  map.placement = {.offset = -table["offset"].pair(), .u_axis = {repeat.x, 0}, .v_axis = {0, repeat.y}};
  const std::string wrap = table["wrap"].text();
  map.sampling.wrap_u = map.sampling.wrap_v = wrap == "clamp"    ? Wrap::clamp
                                              : wrap == "mirror" ? Wrap::mirror
                                                                 : Wrap::repeat;
  if (const Value image = table["image"]) {
    std::error_code error;
    const bool is_exact = is_regular_file(image.path(), error);
    map.folder = is_exact ? image.path().parent_path() : image.folder();
    map.name = is_exact ? image.path().filename().string() : image.text();
    map.place = image.place() + ": ";
    return map;
  }
  const bool is_checker = bool(table["checker"]);
  const std::vector<Value> colors = table[is_checker ? "checker" : "noise"].items();
  if (colors.empty()) table.fail("needs an image, a checker or a noise");
  if (kind == MapKind::normal) table.fail("needs an image");
  const Palette palette = {colors[0].color(), colors[1].color(),
                           kind == MapKind::color || kind == MapKind::emission};
  const u32 octaves = is_checker ? 0 : table["octaves"].integer(), seed = table["seed"].integer();
  const Vec3 a = palette.first, b = palette.second;
  const std::string key = fmt::format("pattern {} {} {} {} {} {} {} {} {}", a.x, a.y, a.z, b.x, b.y, b.z,
                                      palette.is_srgb, octaves, seed);
  map.made = cached(cache, key, {}, [&](ReadCache::Files& /*files*/) {
    return std::make_shared<const Image>(is_checker ? checker_image(palette)
                                                    : noise_image(palette, octaves, seed));
  });
  map.sampling.nearest = is_checker;
  return map;
}

// Two maps that share a picture of the scene share its placement too. One of them may be a model's own.
void check_placed_alike(const Maps& maps, MapKind kind, MapKind other_kind, const TextureSlot& own,
                        const Value& value, std::string_view other) {
  const bool shares_own =
      own.texture != kNone && !(other_kind == MapKind::color && maps.contains(other_kind));
  if (!maps.contains(kind) || !(shares_own || maps.contains(other_kind))) return;
  const TextureSlot &a = maps.at(kind).placement, &b = shares_own ? own : maps.at(other_kind).placement;
  if (a.offset != b.offset || a.u_axis != b.u_axis || a.v_axis != b.v_axis)
    value.fail(fmt::format("must have the same repeat and offset as {}{}",
                           shares_own ? "the model's own texture of " : "", other));
}

std::vector<const Primitive*> placed_primitives(const Contents& contents, const Scene& scene) {
  std::vector<const Primitive*> primitives;
  std::vector<bool> is_seen(scene.meshes.size());
  for (const auto& [object, node] : contents.objects) {
    if (is_seen[object.mesh]) continue;
    is_seen[object.mesh] = true;
    for (const Primitive& primitive : scene.meshes[object.mesh].primitives) primitives.push_back(&primitive);
  }
  return primitives;
}

}  // namespace

u32 Materials::add(const std::string& name, const Material& start) {
  scene_.materials.push_back(start);
  scene_.material_names.push_back(name);
  return u32(scene_.materials.size() - 1);
}

void Materials::read(const Value& table, u32 number, bool takes_defaults) {
  Material& material = scene_.materials[number];
  Maps& maps = maps_[number];
  table.attempt([&] { read_factors(table, takes_defaults, material); });
  for (const auto& [key, kind] : kTextures)
    table.attempt([&, own_key = key, own_kind = kind] {
      if (!table[own_key] || !table[own_key].is_table()) return;
      maps.emplace(own_kind, read_map(table[own_key], own_kind, cache_)).first->second.strength =
          material.normal_scale;
    });
  const TextureSlot& packed = material.metallic_roughness_texture;
  table.attempt([&] {
    check_placed_alike(maps, MapKind::opacity, MapKind::color, material.base_color_texture, table["alpha"],
                       "color");
    check_placed_alike(maps, MapKind::metallic, MapKind::roughness, packed, table["metallic"], "roughness");
    check_placed_alike(maps, MapKind::roughness, MapKind::metallic, packed, table["roughness"], "metallic");
  });
  table.attempt([&] {
    if (table["emission"] && material.glows()) glowing_.insert(number);
  });
  // A black factor would count as white.
  if (largest(material.emission) == 0) maps.erase(MapKind::emission);
}

bool Materials::glow(const Contents& contents) const {
  return std::ranges::any_of(placed_primitives(contents, scene_), [&](const Primitive* primitive) {
    return glowing_.contains(primitive->material);
  });
}

void Materials::add_textures(const Contents& contents, const Warn& warn) {
  std::set<std::string> places;
  for (const Primitive* primitive : placed_primitives(contents, scene_))
    if (const auto maps = maps_.find(primitive->material);
        maps != maps_.end() && !maps->second.empty() && primitive->first_uv[0] == kNone)
      places.insert(maps->second.begin()->second.place);
  for (const std::string& place : places)
    warn(place + "this texture lies on a mesh without UVs, which shows only one of its texels");
  add_maps(maps_, Reach::everywhere(), scene_, warn, cache_);
}

void Materials::define(const Value& table) {
  if (named_.emplace(table.key(), scene_.materials.size()).second) read(table, add(table.key(), {}), true);
}

u32 Materials::named(const Value& name) const {
  if (const auto found = named_.find(name.text()); found != named_.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(named_.size());
  for (const auto& [known, number] : named_) names.push_back(known);
  name.refuse_name(name.text(), names);
}

u32 Materials::for_shape(const Value& choice, const std::string& shape_name) {
  if (choice && choice.is_text()) return named(choice);
  if (!choice && default_ != kNone) return default_;
  const u32 number = add(choice ? shape_name : "default", {});
  read(choice.or_empty_table(), number, true);
  if (!choice) default_ = number;
  return number;
}

u32 Materials::in_place_of(u32 own, const Value& choice) {
  if (choice.is_text()) return named(choice);
  const u32 number = add(std::string(scene_.material_names[own]), Material(scene_.materials[own]));
  read(choice, number, false);
  return number;
}

}  // namespace twinlight::scene_file
