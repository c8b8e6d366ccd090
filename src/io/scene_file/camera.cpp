#include "io/scene_file/sections.h"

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

}  // namespace

void add_camera(const Value& table, Scene& scene) {
  table.allow_only({"name", "eye", "target", "up", "fov_y", "ortho_height", "intrinsics"});
  Camera camera;
  DVec3 eye(0), target(0), up(0, 1, 0);
  table.attempt([&] { camera.name = table["name"].text_or("camera"); },
                [&] { camera.projection = read_projection(table); }, [&] { up = up_of(table); });
  if (table.attempt([&] { eye = table["eye"].vector(); },
                    [&] { target = table["target"].vector_or(target); }))
    table.attempt([&] {
      if (eye == target) table["eye"].fail("is the same point as the target");
      camera.to_world = look_at(eye, target, up);
    });
  scene.cameras.push_back(camera);
}

}  // namespace twinlight::scene_file
