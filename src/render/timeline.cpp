#include "render/timeline.h"

#include <fmt/core.h>

#include <numbers>

#include "core/error.h"
#include "render/camera_choice.h"
#include "render/framing.h"
#include "scene/inspect.h"
#include "scene/pose.h"
#include "scene/transform.h"

namespace twinlight {
namespace {

constexpr double kTurn = 2 * std::numbers::pi, kDefaultFramesPerSecond = 24;
constexpr u32 kTurntableFrames = 36, kMostOutlinedFrames = 64;
constexpr int kOutlineSides = 16;

// What loops has another round left at any time.
double seconds_left(const Rig& rig, double start) {
  double period = 0;
  Rig::for_each_curve(rig, [&](const Curve& curve) { period = max_of(period, curve.period); });
  return duration_of(rig) > start ? duration_of(rig) - start : period;
}

DVec3 up_of(const CameraSettings& camera) {
  // It refuses a zero, and can normalize any other.
  return look_at(camera.up.value_or(DVec3(0, 1, 0)), DVec3(0), camera.up.value_or(DVec3(0, 1, 0)))[2];
}

DMat4 turn_about(DVec3 pivot, DVec3 axis, double angle) {
  return glm::translate(glm::rotate(glm::translate(DMat4(1), pivot), angle, axis), -pivot);
}

Scene points_at(const std::vector<DVec3>& points) {
  Scene scene = {.positions = {Vec3(0)}, .indices = {0}, .materials = {{}}};
  scene.meshes = {{{{.topology = Topology::points, .element_count = 1, .vertex_count = 1}}}};
  for (const DVec3 point : points) scene.objects.push_back({"", 0, glm::translate(DMat4(1), point)});
  return scene;
}

}  // namespace

Timeline::Timeline(Scene& scene, const Settings& settings)
    : start_(settings.time.start.value_or(0)), camera_(settings.camera) {
  const TimeSettings& time = settings.time;
  if (time.is_sequence) {
    turns_ = time.turntable;
    const bool plays = !turns_ || time.frames_per_second || !settings.selection.animations.empty();
    const double seconds = plays ? seconds_left(scene.rig, start_) : 0;
    const double natural = std::round(seconds * time.frames_per_second.value_or(kDefaultFramesPerSecond));
    if (!time.frames && natural > kMaxFrames)
      throw UsageError(fmt::format("the animation would take {} frames; give --frames", natural));
    frame_count_ = time.frames.value_or(natural > 0 ? u32(natural) : turns_ ? kTurntableFrames : 1);
    if (plays && duration_of(scene.rig) > 0)
      step_ = time.frames_per_second ? 1 / *time.frames_per_second : seconds / frame_count_;
  }
  if (changes()) outline_ = outline_of_all_frames(scene);
  if (start_ > 0 || step_ > 0) pose(scene, start_);
}

Scene Timeline::outline_of_all_frames(Scene& scene) const {
  // In these axes, z is up. Each pair of sides of the outline needs them turned anew.
  const DMat4 to_world(DMat3(look_at(up_of(camera_), DVec3(0), up_of(camera_))));
  std::vector<DMat4> views(turns_ ? kOutlineSides / 4 : 1);
  for (size_t i = 0; i < views.size(); ++i)
    views[i] = glm::transpose(glm::rotate(to_world, kTurn * double(i) / kOutlineSides, {0, 0, 1}));
  std::vector<Bounds> bounds(views.size());
  const u32 samples = step_ > 0 ? min_of(frame_count_, kMostOutlinedFrames) : 1;
  for (u32 sample = 0; sample < samples; ++sample) {
    pose(scene, time_of(sample * (frame_count_ - 1) / max_of(samples - 1, 1u)));
    for (size_t i = 0; i < views.size(); ++i) bounds[i].add(world_bounds(scene, views[i]));
  }
  if (bounds[0].is_empty()) return {};

  const DVec3 low = bounds[0].low, high = bounds[0].high;
  std::vector<DVec3> points;
  const auto add_column = [&](DVec2 at) {
    for (const double z : {low.z, high.z}) points.emplace_back(to_world * DVec4(at, z, 1));
  };
  if (!turns_) {
    for (const DVec2 corner : {DVec2(low), DVec2(high), DVec2(low.x, high.y), DVec2(high.x, low.y)})
      add_column(corner);
    return points_at(points);
  }
  const DVec4 pivot = camera_.target ? DVec4(*camera_.target, 1) : to_world * DVec4(bounds[0].center(), 1);
  double reach = 0;
  for (size_t i = 0; i < views.size(); ++i) {
    const DVec3 middle = views[i] * pivot,
                farthest = glm::max(bounds[i].high - middle, middle - bounds[i].low);
    reach = max_of(reach, max_of(farthest.x, farthest.y) / std::cos(kTurn / kOutlineSides / 2));
  }
  for (int side = 0; side < kOutlineSides; ++side) {
    const double angle = kTurn * side / kOutlineSides;
    add_column(DVec2(views[0] * pivot) + reach * DVec2(std::cos(angle), std::sin(angle)));
  }
  return points_at(points);
}

SizedCamera Timeline::camera_of(u32 frame, const Scene& scene) const {
  SizedCamera view = choose_camera(scene.cameras, outline_ ? *outline_ : scene, camera_);
  if (!turns_) return view;
  const DVec3 pivot = view.camera.target.value_or(middle_of(*outline_));
  view.camera.to_world =
      turn_about(pivot, up_of(camera_), -kTurn * frame / frame_count_) * view.camera.to_world;
  return view;
}

}  // namespace twinlight
