#include "io/scene_file/sections.h"
#include "scene/f_stop.h"

namespace twinlight::scene_file {
namespace {

Projection read_projection(const Value& table) {
  table.allow_one_of({"fov_y", "ortho_height", "intrinsics"});
  if (table["ortho_height"]) return Orthographic{table["ortho_height"].positive()};
  if (table["intrinsics"]) {
    const std::vector<Value> items = table["intrinsics"].items(4);
    return Intrinsics{items[0].positive(), items[1].positive(), items[2].number(), items[3].number()};
  }
  const double degrees = table["fov_y"].number_or(Perspective().fov_y_degrees);
  if (degrees <= 0 || degrees >= 180) table["fov_y"].fail("must be above 0 and below 180 degrees");
  return Perspective{degrees};
}

double read_aperture(const Value& table, const Projection& projection) {
  table.allow_one_of({"aperture", "f_stop"});
  if (!table["f_stop"]) return table["aperture"].not_negative_or(0);
  if (!std::holds_alternative<Perspective>(projection))
    table["f_stop"].fail("needs a camera with fov_y; give aperture instead");
  return aperture_at(table["f_stop"].positive(), projection);
}

}  // namespace

void add_camera(const Value& table, Scene& scene) {
  table.allow_only({"name", "eye", "target", "up", "fov_y", "ortho_height", "intrinsics", "aperture",
                    "f_stop", "focus_distance"});
  Camera camera;
  DVec3 eye(0), target(0), up(0, 1, 0);
  table.attempt([&] { camera.name = table["name"].text_or("camera"); },
                [&] { camera.projection = read_projection(table); }, [&] { up = up_of(table); },
                [&] { camera.lens.aperture = read_aperture(table, camera.projection); });
  if (table.attempt([&] { eye = table["eye"].vector(); },
                    [&] { target = table["target"].vector_or(target); }))
    table.attempt([&] {
      if (eye == target) table["eye"].fail("is the same point as the target");
      camera.to_world = look_at(eye, target, up);
      if (table["target"]) camera.lens.focus_distance = glm::distance(eye, target);
    });
  if (table["focus_distance"])
    table.attempt([&] { camera.lens.focus_distance = table["focus_distance"].positive(); });
  scene.cameras.push_back(camera);
}

}  // namespace twinlight::scene_file
