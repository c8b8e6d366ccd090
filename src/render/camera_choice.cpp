#include "render/camera_choice.h"

#include <fmt/core.h>

#include "core/error.h"
#include "render/framing.h"
#include "scene/f_stop.h"

namespace twinlight {
namespace {

constexpr Size kDefaultSize = {1280, 720};

const Camera& find_camera(const std::vector<Camera>& cameras, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(cameras.size());
  for (const Camera& camera : cameras) names.push_back(camera.name);
  if (const std::optional<u32> found = find_named(names, name)) return cameras[*found];
  throw UsageError(
      fmt::format("--camera: there is no camera '{}'; the input has {}", name, list_of_choices(names)));
}

Size own_size(const Camera& camera) {
  if (!camera.aspect) return kDefaultSize;
  const double width = std::round(*camera.aspect * kDefaultSize.height);
  return {int(clamp_to<double>(width, 1, kMaxImageSide)), kDefaultSize.height};
}

std::optional<SizedCamera> given_camera(const std::vector<Camera>& cameras, const CameraSettings& settings) {
  if (settings.pose_file) {
    const SizedCamera saved = read_camera_file(*settings.pose_file);
    return resized(saved, settings.size.value_or(saved.size));
  }
  if (!settings.name && cameras.empty()) return std::nullopt;
  const Camera& camera = settings.name ? find_camera(cameras, *settings.name) : cameras.front();
  return SizedCamera{camera, settings.size.value_or(own_size(camera))};
}

Lens choose_lens(const Camera& camera, Size size, const CameraSettings& settings) {
  Lens lens = camera.lens;
  if (settings.aperture) lens.aperture = *settings.aperture;
  if (settings.f_stop) {
    if (std::holds_alternative<Orthographic>(camera.projection))
      throw UsageError("--f-stop: an orthographic camera has no focal length; give --aperture");
    lens.aperture = aperture_at(*settings.f_stop, camera.projection, size.height);
  }
  // A camera that has been moved needs focusing again.
  if (settings.eye || settings.target) lens.focus_distance = 0;
  if (camera.target && (camera.focuses_on_target || settings.target) && lens.focus_distance == 0)
    lens.focus_distance = glm::distance(DVec3(camera.to_world[3]), *camera.target);
  lens.focus_distance = settings.focus_distance.value_or(lens.focus_distance);
  return lens;
}

}  // namespace

SizedCamera choose_camera(const std::vector<Camera>& cameras, const Scene& subject,
                          const CameraSettings& settings) {
  const std::optional<SizedCamera> given = given_camera(cameras, settings);
  auto [camera, size] = given.value_or(SizedCamera{{}, settings.size.value_or(kDefaultSize)});
  if (settings.projection) camera.projection = *settings.projection;

  const DVec3 up = settings.up.value_or(DVec3(0, 1, 0));
  if (settings.eye) {
    const DVec3 target = settings.target ? *settings.target : middle_of(subject);
    if (!settings.target && target == *settings.eye)
      throw UsageError("--eye is at the middle of the scene, which is the default target; give --target");
    camera.to_world = look_at(*settings.eye, target, up);
  } else if (settings.target || !given) {
    camera.to_world = three_quarter_view(subject, camera.projection, size, up, settings.target);
  } else if (settings.up) {
    const DVec3 eye(camera.to_world[3]), back(camera.to_world[2]);
    camera.to_world = look_at(eye, eye - back, up);
  }
  if (settings.eye || settings.target) camera.target = settings.target;
  camera.lens = choose_lens(camera, size, settings);
  return {camera, size};
}

SizedCamera resized(SizedCamera view, Size size) {
  if (auto* lens = std::get_if<Intrinsics>(&view.camera.projection); lens && size != view.size) {
    const double scale = double(size.height) / view.size.height;
    const auto moved = [&](double centre, int from, int to) {
      return (centre - (from - 1) / 2.0) * scale + (to - 1) / 2.0;
    };
    *lens = {lens->fx * scale, lens->fy * scale, moved(lens->cx, view.size.width, size.width),
             moved(lens->cy, view.size.height, size.height)};
  }
  view.size = size;
  return view;
}

}  // namespace twinlight
