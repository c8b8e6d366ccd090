// What a user may choose about a picture. An empty member follows from the input or the command.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "compute/device_info.h"
#include "io/selection.h"
#include "post/frame_request.h"
#include "scene/camera.h"

namespace twinlight {

struct Size {
  int width = 0, height = 0;
  bool operator==(const Size&) const = default;
};

struct DeviceChoice {
  std::optional<DeviceKind> kind;  // empty for `auto`
  int index = 0;
  bool is_numbered = false;  // as in `cuda:0`; a batch takes all GPUs for plain `cuda`
};

enum class BuiltInEnvironment : u8 { studio, none };

/// A built-in one, a constant radiance or a file.
using EnvironmentChoice = std::variant<BuiltInEnvironment, Vec3, std::filesystem::path>;

struct CameraSettings {
  std::optional<std::string> name;
  std::optional<std::filesystem::path> pose_file;
  std::optional<DVec3> eye, target, up;
  std::optional<Projection> projection;
  std::optional<Size> size;
  std::optional<double> aperture, f_stop, focus_distance;
};

inline constexpr u32 kMaxFrames = 1'000'000;

struct TimeSettings {
  std::optional<double> start, frames_per_second;
  std::optional<u32> frames;
  bool turntable = false;
  bool is_sequence = false;  // whether the outputs are numbered
};

struct Settings {
  /// Holds the choices whose defaults are fixed. plan_shot() fills in the rest from the members below.
  FrameRequest request = {.mode = Mode::path, .denoised = {Pass::display}};

  CameraSettings camera;
  Selection selection;
  TimeSettings time;
  std::optional<u32> samples;
  std::optional<EnvironmentChoice> environment;
  std::optional<Background> background;
  std::optional<float> exposure_stops;

  std::optional<DeviceChoice> device;
  int threads = 0;  // 0 takes all
  bool strict = false;
  double depth_scale = 1000;

  std::set<std::string_view> given;  // the names of the options that have set these, or of their rivalries
};

}  // namespace twinlight
