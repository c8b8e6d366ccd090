#include "io/scene_file/placement.h"
#include "io/scene_file/sections.h"
#include "scene/f_stop.h"

namespace twinlight::scene_file {
namespace {

Projection read_projection(const Value& table) {
  if (table["ortho_height"]) return Orthographic{table["ortho_height"].number()};
  if (!table["intrinsics"]) return Perspective{table["fov_y"].number()};
  const std::vector<Value> items = table["intrinsics"].items();
  for (const Value& focal_length : {items[0], items[1]})
    if (focal_length.number() <= 0) focal_length.fail("must have fx and fy above 0");
  return Intrinsics{items[0].number(), items[1].number(), items[2].number(), items[3].number()};
}

Lens read_lens(const Value& table, const Projection& projection) {
  const Value f_stop = table["f_stop"], focus = table["focus_distance"];
  if (f_stop && !std::holds_alternative<Perspective>(projection))
    f_stop.fail("needs a camera with fov_y; give aperture instead");
  return {f_stop ? aperture_at(f_stop.number(), projection) : table["aperture"].number(),
          focus ? focus.number() : 0};
}

void aim(const Value& table, Mounted<Camera>& camera, Rig& rig) {
  const DVec3 up = up_of(table), eye = table["eye"].vector(), target = table["target"].vector();
  camera.item.focuses_on_target = table["target"] || table["keyframes"];
  if (table["keyframes"]) {
    camera.node = add_motion(
        {.translation = curve_of(table, "eye"), .target = curve_of(table, "target"), .up = up}, rig);
    camera.item.target = {0, 0, -1};
    return;
  }
  if (eye == target) table["eye"].fail("is the same point as the target");
  camera.item.to_world = look_at(eye, target, up);
  camera.item.target = target;
}

}  // namespace

Mounted<Camera> read_camera(const Value& table, Rig& rig) {
  Mounted<Camera> camera = {{table["name"].text()}};
  table.attempt([&] { aim(table, camera, rig); },
                [&] {
                  camera.item.projection = read_projection(table);
                  camera.item.lens = read_lens(table, camera.item.projection);
                });
  return camera;
}

}  // namespace twinlight::scene_file
