#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands.h"
#include "app/console.h"
#include "app/results.h"
#include "io/load_scene.h"
#include "scene/inspect.h"

namespace twinlight {
namespace {

constexpr const char* kLightKindNames[] = {"sun", "point", "spot"};

// Adding 0 turns -0 into 0.
Json json_of(DVec3 v) { return {v.x + 0.0, v.y + 0.0, v.z + 0.0}; }

Json describe(const Camera& camera) {
  Json json = {{"name", camera.name},
               {"eye", json_of(camera.to_world[3])},
               {"direction", json_of(-camera.to_world[2])},
               {"up", json_of(camera.to_world[1])}};
  if (const auto* lens = std::get_if<Perspective>(&camera.projection)) json["fov_y"] = lens->fov_y_degrees;
  if (const auto* lens = std::get_if<Orthographic>(&camera.projection)) json["ortho_height"] = lens->height;
  if (const auto* lens = std::get_if<Intrinsics>(&camera.projection))
    json["intrinsics"] = {lens->fx, lens->fy, lens->cx, lens->cy};
  if (camera.aspect) json["aspect"] = *camera.aspect;
  if (camera.lens.aperture > 0) json["aperture"] = camera.lens.aperture;
  return json;
}

Json describe(const Light& light) {
  Json json = {{"name", light.name},
               {"type", kLightKindNames[size_t(light.kind)]},
               {"intensity", json_of(light.intensity)}};
  if (light.kind != LightKind::sun) json["position"] = json_of(light.position);
  if (light.kind != LightKind::point) json["direction"] = json_of(light.direction);
  if (light.radius > 0) json["radius"] = light.radius;
  if (light.angular_diameter > 0) json["angular_diameter"] = light.angular_diameter / kRadiansPerDegree;
  return json;
}

Json describe(const Scene& scene) {
  const Bounds bounds = world_bounds(scene);
  Json json = {{"triangles", count_elements(scene, Topology::triangles)},
               {"lines", count_elements(scene, Topology::lines)},
               {"points", count_elements(scene, Topology::points)},
               {"bounds", nullptr},
               {"meshes", scene.meshes.size()},
               {"images", scene.images.size()},
               {"emitters", has_emitters(scene)},
               {"environment", scene.environment.has_value()},
               {"objects", Json::array()},
               {"materials", scene.material_names},
               {"variants", scene.variant_names},
               {"animations", scene.clip_names},
               {"cameras", Json::array()},
               {"lights", Json::array()}};
  if (!bounds.is_empty()) json["bounds"] = {{"min", json_of(bounds.low)}, {"max", json_of(bounds.high)}};
  for (const Object& object : scene.objects) json["objects"].push_back(object.name);
  for (const Camera& camera : scene.cameras) json["cameras"].push_back(describe(camera));
  for (const Light& light : scene.lights) json["lights"].push_back(describe(light));
  return json;
}

// As the options spell it, so that it can be pasted.
std::string text_of(const Json& value) {
  if (value.is_string()) return fmt::format("'{}'", value.get<std::string>());
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  if (!value.is_structured()) return value.is_null() ? "none" : value.dump();
  std::string text;
  for (const auto& item : value.items()) {
    if (!text.empty()) text += value.is_array() ? "," : "  ";
    text += value.is_array() ? text_of(item.value()) : item.key() + " " + text_of(item.value());
  }
  return text;
}

// Lists are counted, and only those that an option can pick from, and lights, are also spelt out.
void print_summary(const Json& description) {
  std::vector<Row> rows;
  for (const auto& item : description.items()) {
    const Json& value = item.value();
    rows.push_back({item.key(), value.is_array() ? std::to_string(value.size()) : text_of(value)});
    for (const Json& entry : value)
      if (entry.is_object() || item.key() == "variants" || item.key() == "animations")
        rows.push_back({"", text_of(entry)});
  }
  print_table(rows, 2);
}

}  // namespace

ExitCode run_info(const std::filesystem::path& input, bool json) {
  (json ? print_json : print_summary)(describe(load_scene(input, warning_printer())));
  return ExitCode::done;
}

}  // namespace twinlight
