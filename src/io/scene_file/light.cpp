#include <map>
#include <numbers>

#include "io/scene_file/sections.h"

namespace twinlight::scene_file {
namespace {

constexpr int kDiscCorners = 64;

std::string checked_type(const Value& table) {
  const Names common = {"type", "name", "color", "intensity", "position"};
  const std::map<std::string_view, Names> own_keys = {
      {"sun", {"direction", "target", "angular_diameter"}},
      {"point", {"range", "radius"}},
      {"spot", {"direction", "target", "range", "radius", "inner_angle", "outer_angle"}},
      {"rectangle", {"direction", "target", "up", "size"}},
      {"disc", {"direction", "target", "radius"}}};
  Names types, keys = common;
  for (const auto& [type, own] : own_keys) types.push_back(type);
  // Without a type, a misspelt "type" is the likelier fault.
  if (!table["type"])
    for (const auto& [type, own] : own_keys) keys.insert(keys.end(), own.begin(), own.end());
  else
    for (const std::string_view key : own_keys.at(table["type"].choice(types))) keys.push_back(key);
  table.allow_only(keys);
  return table["type"].choice(types);
}

DVec3 read_direction(const Value& table) {
  table.allow_one_of({"direction", "target"});
  const Value target = table["target"];
  const DVec3 direction =
      target ? target.vector() - table["position"].vector() : table["direction"].vector_or({0, -1, 0});
  if (target && direction == DVec3(0)) target.fail("is the same point as the position");
  if (direction == DVec3(0)) table["direction"].fail("must not be zero");
  return look_at(direction, DVec3(0))[2];  // of unit length, however short it was
}

DVec3 read_position(const Value& table, std::string_view type) {
  if (type != "sun") return table["position"].vector();
  // A position that does not aim a sun would have no effect.
  if (table["position"] && !table["target"])
    table["position"].fail("of a sun needs a target; or give a direction alone");
  return DVec3(0);
}

void read_cone(const Value& table, Light& light) {
  const double outer = table["outer_angle"].number_or(45), inner = table["inner_angle"].number_or(0);
  if (outer <= 0 || outer > 90) table["outer_angle"].fail("must be above 0 and at most 90 degrees");
  if (inner < 0 || inner > outer) table["inner_angle"].fail("must be from 0 to outer_angle");
  light.inner_angle = float(inner * kRadiansPerDegree), light.outer_angle = float(outer * kRadiansPerDegree);
}

void read_size(const Value& table, Light& light) {
  const double degrees = table["angular_diameter"].not_negative_or(0);
  if (degrees >= 180) table["angular_diameter"].fail("must be below 180 degrees");
  light.angular_diameter = float(degrees * kRadiansPerDegree);
  light.radius = float(table["radius"].not_negative_or(0));
}

// Outlines lie at z = 0 and face -Z.
std::vector<Vec3> rectangle_outline(const Value& size) {
  const std::vector<Value> sides = size.items(2);
  const double x = sides[0].positive() / 2, y = sides[1].positive() / 2;
  return {{-x, -y, 0}, {-x, y, 0}, {x, y, 0}, {x, -y, 0}};
}

// A little wider than the disc, so that it has the same area and gives as much light.
std::vector<Vec3> disc_outline(double radius) {
  const double step = 2 * std::numbers::pi / kDiscCorners, reach = radius * std::sqrt(step / std::sin(step));
  std::vector<Vec3> outline;
  for (int i = 0; i < kDiscCorners; ++i)
    outline.emplace_back(reach * std::sin(i * step), reach * std::cos(i * step), 0);
  return outline;
}

void add_emitter(const Light& light, const DMat4& to_world, const std::vector<Vec3>& outline, Scene& scene) {
  const u32 corners = u32(outline.size());
  scene.objects.push_back({light.name, u32(scene.meshes.size()), to_world});
  scene.meshes.push_back({{{.material = u32(scene.materials.size()),
                            .first_index = u32(scene.indices.size()),
                            .element_count = corners - 2,
                            .first_position = u32(scene.positions.size()),
                            .vertex_count = corners}}});
  scene.positions.insert(scene.positions.end(), outline.begin(), outline.end());
  for (u32 i = 2; i < corners; ++i) scene.indices.insert(scene.indices.end(), {0, i - 1, i});
  scene.materials.push_back(
      {.base_color = {0, 0, 0, 1}, .emission = light.intensity, .metallic = 0, .specular = 0});
  scene.material_names.push_back(light.name);
}

}  // namespace

void add_light(const Value& table, Scene& scene) {
  std::string type;
  if (!table.attempt([&] { type = checked_type(table); })) return;
  Light light;
  DVec3 direction(0, -1, 0), up(0, 1, 0);
  table.attempt([&] { direction = read_direction(table); }, [&] { light.name = table["name"].text_or(type); },
                [&] { light.intensity = table["color"].color(); },
                [&] { light.intensity *= float(table["intensity"].not_negative_or(1)); },
                [&] { light.position = read_position(table, type); });
  light.direction = direction;

  if (type == "rectangle" || type == "disc") {
    table.attempt([&] { up = up_of(table); });
    DMat4 to_world = look_at(DVec3(0), direction, up);
    to_world[3] = DVec4(light.position, 1);
    table.attempt([&] {
      add_emitter(
          light, to_world,
          type == "disc" ? disc_outline(table["radius"].positive()) : rectangle_outline(table["size"]),
          scene);
    });
    return;
  }
  light.kind = type == "sun" ? LightKind::sun : type == "spot" ? LightKind::spot : LightKind::point;
  if (table["range"]) table.attempt([&] { light.range = float(table["range"].positive()); });
  if (type == "spot") table.attempt([&] { read_cone(table, light); });
  table.attempt([&] { read_size(table, light); });
  scene.lights.push_back(light);
}

}  // namespace twinlight::scene_file
