#include "viewer/navigator.h"

#include <fmt/core.h>

#include <numbers>

#include "render/camera_choice.h"
#include "scene/transform.h"

namespace twinlight::viewer {
namespace {

using std::numbers::pi;

bool is_orthographic(const Camera& camera) { return std::holds_alternative<Orthographic>(camera.projection); }

// Across the picture at that depth, in the camera's axes.
DVec2 offset_of(const SizedCamera& view, DVec2 pointer, double depth) {
  const Intrinsics lens = intrinsics_of(view.camera.projection, view.size.width, view.size.height);
  return DVec2((pointer.x - 0.5 - lens.cx) / lens.fx, (lens.cy + 0.5 - pointer.y) / lens.fy) *
         (is_orthographic(view.camera) ? 1 : depth);
}

}  // namespace

Navigator::Navigator(SizedCamera view, const Bounds& scene, DVec3 up)
    : view_(std::move(view)), up_(look_at(up, DVec3(0))[2]) {
  const DVec3 back = view_.camera.to_world[2];
  const double size = scene.is_empty() || scene.low == scene.high ? 1 : glm::distance(scene.low, scene.high);
  const double ahead = scene.is_empty() ? 1 : glm::dot(eye() - scene.center(), back);
  pivot_ = view_.camera.target.value_or(eye() - back * max_of(ahead, size / 8));
  if (!(depth() > 0)) pivot_ = eye() - back * size;
}

void Navigator::resize(Size size) { view_ = resized(view_, size); }

void Navigator::turn(DVec2 step, DVec3 center) {
  const DVec2 angles = -step * (pi / view_.size.height);
  DMat4& to_world = view_.camera.to_world;
  const double elevation = std::atan2(glm::dot(DVec3(to_world[2]), up_), glm::dot(DVec3(to_world[1]), up_));
  const double limit = max_of(pi / 2, std::abs(elevation));
  const double tilt = elevation - clamp_to(elevation - angles.y, -limit, limit);
  const DMat3 rotation(glm::rotate(glm::rotate(DMat4(1), angles.x, up_), tilt, DVec3(to_world[0])));
  const DVec3 place = center + rotation * (eye() - center);
  // Made anew, so that rounding does not add up.
  to_world = look_at(rotation * DVec3(to_world[2]), DVec3(0), rotation * DVec3(to_world[1]));
  to_world[3] = DVec4(place, 1);
  pivot_ = center + rotation * (pivot_ - center);
}

void Navigator::move(DVec3 step) {
  view_.camera.to_world[3] += DVec4(step, 0);
  pivot_ += step;
}

DVec3 Navigator::at_pivot_depth(DVec2 pointer) const {
  return view_.camera.to_world * DVec4(offset_of(view_, pointer, depth()), -depth(), 1);
}

void Navigator::pan(DVec2 step) { move(at_pivot_depth(DVec2(0)) - at_pivot_depth(step)); }

void Navigator::zoom(double factor, DVec2 pointer) {
  // Any nearer or farther, and numbers could no longer tell the eye from the pivot.
  if (const double after = depth() * factor; after < 1e-9 * glm::length(eye()) + 1e-12 || after > 1e12)
    return;
  const DVec3 anchor = at_pivot_depth(pointer);
  const DVec3 back = view_.camera.to_world[2], place = anchor + (eye() - anchor) * factor;
  auto* flat = std::get_if<Orthographic>(&view_.camera.projection);
  // Without perspective, going nearer would only cut into the scene.
  view_.camera.to_world[3] = DVec4(flat ? place + back * glm::dot(eye() - place, back) : place, 1);
  pivot_ = anchor + (pivot_ - anchor) * factor;
  if (flat) flat->height = clamp_to(flat->height * factor, 1e-12, 1e12);
}

void Navigator::fly(DVec3 step) { move(DMat3(view_.camera.to_world) * step); }

void Navigator::set_pivot(DVec3 point) {
  if (glm::dot(eye() - point, DVec3(view_.camera.to_world[2])) > 0) pivot_ = point;
  view_.camera.lens.focus_distance = depth();
}

void Navigator::look_from(DVec3 back) {
  const DMat4 from_above = look_at(up_, DVec3(0), up_);
  const DMat3 axes(from_above[0], up_, -from_above[1]);
  view_.camera.to_world =
      look_at(pivot_ + axes * back * depth(), pivot_, back.x == 0 && back.z == 0 ? -axes[2] : up_);
}

void Navigator::toggle_orthographic() {
  Projection& projection = view_.camera.projection;
  if (const auto* flat = std::get_if<Orthographic>(&projection)) {
    const double distance = flat->height * intrinsics_of(perspective_, 1, 1).fy;
    view_.camera.to_world[3] += view_.camera.to_world[2] * (distance - depth());
    projection = perspective_;
    return;
  }
  const double height = view_.size.height / intrinsics_of(projection, view_.size.width, view_.size.height).fy;
  perspective_ = {2 * std::atan(height / 2) / kRadiansPerDegree};
  projection = Orthographic{height * depth()};
}

std::string camera_table(const Camera& camera, double depth, DVec3 up) {
  const auto list = [](DVec3 v, double unit) {
    const int decimals = int(clamp_to(5 - std::floor(std::log10(unit)), 0.0, 30.0));
    return fmt::format("[{0:.{3}f}, {1:.{3}f}, {2:.{3}f}]", v.x + 0.0, v.y + 0.0, v.z + 0.0, decimals);
  };
  const DVec3 eye = camera.to_world[3], target = eye - DVec3(camera.to_world[2]) * depth;
  std::string text = fmt::format("[camera]\neye = {}\ntarget = {}\n", list(eye, depth), list(target, depth));
  const bool is_level = glm::distance(look_at(eye, target, up)[0], camera.to_world[0]) < 1e-6 &&
                        std::abs(glm::dot(up, DVec3(camera.to_world[2]))) < 0.999;
  if (!is_level || up != DVec3(0, 1, 0))
    text += fmt::format("up = {}\n", list(is_level ? up : DVec3(camera.to_world[1]), 1));
  if (const auto* lens = std::get_if<Perspective>(&camera.projection))
    text += fmt::format("fov_y = {:.7g}\n", lens->fov_y_degrees);
  if (const auto* lens = std::get_if<Orthographic>(&camera.projection))
    text += fmt::format("ortho_height = {:.7g}\n", lens->height);
  if (const auto* lens = std::get_if<Intrinsics>(&camera.projection))
    text += fmt::format("intrinsics = [{}, {}, {}, {}]\n", lens->fx, lens->fy, lens->cx, lens->cy);
  if (camera.lens.aperture > 0) text += fmt::format("aperture = {:.7g}\n", camera.lens.aperture);
  if (camera.lens.aperture > 0 && camera.lens.focus_distance > 0)
    text += fmt::format("focus_distance = {:.7g}\n", camera.lens.focus_distance);
  return text;
}

Camera through_pixel(const SizedCamera& view, DVec2 pointer) {
  Camera camera = view.camera;
  const Intrinsics lens = intrinsics_of(camera.projection, view.size.width, view.size.height);
  if (is_orthographic(camera)) {
    camera.to_world = glm::translate(camera.to_world, DVec3(offset_of(view, pointer, 1), 0));
    camera.projection = Orthographic{1 / lens.fy};
  } else {
    camera.projection = Intrinsics{lens.fx, lens.fy, lens.cx + 0.5 - pointer.x, lens.cy + 0.5 - pointer.y};
  }
  return camera;
}

}  // namespace twinlight::viewer
