#include <numbers>

#include "io/scene_file/placement.h"
#include "io/scene_file/sections.h"
#include "scene/transform.h"

namespace twinlight::scene_file {
namespace {

constexpr int kDiscCorners = 64;

DVec3 read_position(const Value& table) {
  const Value position = table["position"];
  if (table["type"].text() != "sun") return position.vector();
  // Either would have no effect alone.
  if (position && !table["target"]) position.fail("of a sun needs a target; or give a direction alone");
  if (!position && table["target"])
    table["target"].fail("of a sun needs a position; or give a direction alone");
  return position ? position.vector() : DVec3(0);
}

// From a light that shines along -Z.
DMat4 read_rotation(const Value& table) {
  const Value target = table["target"], given = table["direction"];
  const DVec3 direction = target  ? target.vector() - read_position(table)
                          : given ? given.vector()
                                  : DVec3(0, -1, 0);
  if (direction == DVec3(0))
    target ? target.fail("is the same point as the position") : given.fail("must not be zero");
  return look_at(DVec3(0), direction, up_of(table));
}

Place read_place(const Value& table, Rig& rig) {
  const DMat4 rotation = read_rotation(table);
  const DVec3 position = read_position(table);
  if (!table["keyframes"]) return {kNone, glm::translate(DMat4(1), position) * rotation};
  for (const Value& keyframe : table["keyframes"].items())
    for (const char* key : {"position", "target"})
      if (keyframe[key] && !table[key]) keyframe[key].fail("can change only in a light that has one");
  Motion motion = {.translation = table["position"] ? curve_of(table, "position") : Curve::constant(position),
                   .rotation = Curve::constant(DVec3(0)),
                   .scale = Curve::constant(DVec3(1)),
                   .up = up_of(table)};
  if (table["target"]) motion.target = curve_of(table, "target");
  return {add_motion(std::move(motion), rig), table["target"] ? DMat4(1) : rotation};
}

void read_spread(const Value& table, std::string_view type, Light& light) {
  const auto radians = [&](const char* key) { return float(table[key].number() * kRadiansPerDegree); };
  light.kind = type == "sun" ? LightKind::sun : type == "spot" ? LightKind::spot : LightKind::point;
  if (type == "sun")
    light.angular_diameter = radians("angular_diameter");
  else
    light.radius = float(table["radius"].number());
  if (table["range"]) light.range = float(table["range"].number());
  if (type != "spot") return;
  light.inner_angle = radians("inner_angle");
  light.outer_angle = radians("outer_angle");
  if (light.inner_angle > light.outer_angle) table["inner_angle"].fail("must be from 0 to outer_angle");
}

// Outlines lie at z = 0 and face -Z.
std::vector<Vec3> rectangle_outline(DVec2 size) {
  const double x = size.x / 2, y = size.y / 2;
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

Object add_emitter(const Light& light, const std::vector<Vec3>& outline, Scene& scene) {
  const u32 corners = u32(outline.size());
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
  return {.name = light.name, .mesh = u32(scene.meshes.size() - 1), .is_light = true};
}

}  // namespace

void add_light(const Value& table, Contents& contents, Scene& scene) {
  const std::string type = table["type"].text();
  Contents own;
  const auto read = [&] {
    Light light = {.name = table["name"] ? table["name"].text() : type,
                   .intensity = table["color"].color() * float(table["intensity"].number())};
    if (type == "rectangle")
      own.objects.push_back({add_emitter(light, rectangle_outline(table["size"].pair()), scene)});
    else if (type == "disc")
      own.objects.push_back({add_emitter(light, disc_outline(table["radius"].number()), scene)});
    else {
      read_spread(table, type, light);
      own.lights.push_back({light});
    }
  };
  table.attempt(read, [&] { add_copies(table, read_place(table, scene.rig), own, contents, scene.rig); });
}

}  // namespace twinlight::scene_file
