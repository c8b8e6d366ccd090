#include "render/options.h"

#include <fmt/core.h>

#include "core/error.h"
#include "render/option_values.h"

namespace twinlight {
namespace {

using Text = std::string_view;

// In the order of their enumerations.
constexpr Text kModeNames[] = {"raster", "hybrid", "path"};
constexpr Text kToneMapNames[] = {"neutral", "agx", "aces", "filmic", "none"};

constexpr u32 kMaxSamples = 1 << 24, kMaxBounces = 255, kMaxThreads = 4096;
constexpr double kMaxStops = 64, kMaxPixelWidth = 256, kMaxAperture = 1e6, kMaxSeconds = 1e9;

float parse_width(Text text) { return float(parse_positive(text, kMaxPixelWidth)); }

float parse_wireframe(Text text) {
  if (text == "true" || text == "on") return 1;
  return text == "false" || text == "off" || text == "0" ? 0 : parse_width(text);
}

constexpr Option kQualityOptions[] = {
    {"mode", "raster|hybrid|path",
     "Rasterize, add traced shadows and reflections, or trace paths. Default: path; raster in view and "
     "bench.",
     [](Settings& s, Text t) { s.request.mode = Mode(parse_word(t, kModeNames)); }},
    {"size", "WxH", "Picture size. Default: 1280x720, or 720 high in the camera's own shape.",
     [](Settings& s, Text t) { s.camera.size = parse_size(t); }},
    {"spp", "N",
     "Samples per pixel; a single one lies at its centre. Default: 64 in path, else 4; 16 in hybrid with "
     "blending.",
     [](Settings& s, Text t) { s.samples = parse_whole(t, 1, kMaxSamples); }},
    {"bounces", "N", "Most bounces of a ray; 0 is direct light. Default: 8.",
     [](Settings& s, Text t) { s.request.bounces = parse_whole(t, 0, kMaxBounces); }},
    {"seed", "N", "Chooses the noise. Default: 0.",
     [](Settings& s, Text t) { s.request.seed = parse_whole(t, 0, ~0u); }},
    {"denoise", "on|off",
     "Remove the noise of path and hybrid. Default: on for .png and .jpg, off for floats.",
     [](Settings& s, Text t) {
       s.request.denoised = parse_switch(t) ? PassSet{Pass::display, Pass::color} : PassSet();
     }},
    {"time-limit", "SECONDS", "Stop adding samples after this long, in any mode.",
     [](Settings& s, Text t) { s.request.time_limit_seconds = parse_positive(t); }},
};

constexpr Option kCameraOptions[] = {
    {"camera", "NAME", "One of the input's cameras, by name or by number from 1. Default: the first.",
     [](Settings& s, Text t) { s.camera.name = t; }, "source"},
    {"pose", "FILE", "The camera and size in a file written by -o camera=FILE.json.",
     [](Settings& s, Text t) { s.camera.pose_file = t; }, "source"},
    {"eye", "X,Y,Z", "Where the camera is. Default: where it sees everything.",
     [](Settings& s, Text t) { s.camera.eye = parse_vector(t); }},
    {"target", "X,Y,Z", "What it looks at. Default: the middle of the scene.",
     [](Settings& s, Text t) { s.camera.target = parse_vector(t); }},
    {"up", "X,Y,Z", "Which way is up. Default: 0,1,0.",
     [](Settings& s, Text t) { s.camera.up = parse_vector(t); }},
    {"fov-y", "DEGREES", "Perspective, with this vertical field of view. Default: 40.",
     [](Settings& s, Text t) { s.camera.projection = Perspective{parse_positive(t, 180)}; }, "projection"},
    {"ortho-height", "H", "Orthographic, showing this many scene units from bottom to top.",
     [](Settings& s, Text t) { s.camera.projection = Orthographic{parse_positive(t)}; }, "projection"},
    {"intrinsics", "FX,FY,CX,CY", "A pinhole camera as in OpenCV: pixel centres lie on integers.",
     [](Settings& s, Text t) { s.camera.projection = parse_intrinsics(t); }, "projection"},
    {"aperture", "D", "Depth of field in path, from a lens this many scene units across. Default: 0, none.",
     [](Settings& s, Text t) { s.camera.aperture = parse_number(t, 0, kMaxAperture); }, "opening"},
    {"f-stop", "N", "The same as on a full-frame camera, in a scene of metres: 2.8 is f/2.8.",
     [](Settings& s, Text t) { s.camera.f_stop = parse_positive(t); }, "opening"},
    {"focus-distance", "D",
     "The depth that is sharp. Default: the target's, or that at the picture's centre.",
     [](Settings& s, Text t) { s.camera.focus_distance = parse_positive(t); }},
};

constexpr Option kLightOptions[] = {
    {"env", "FILE|R,G,B|studio|none",
     "Environment light. Default: studio, unless the input has its own light.",
     [](Settings& s, Text t) { s.environment = parse_environment(t); }},
    {"background", "transparent|env|#RRGGBB",
     "What shows where nothing is hit. Default: env if you named one, else transparent.",
     [](Settings& s, Text t) { s.background = parse_background(t); }},
    {"tonemap", "neutral|agx|aces|filmic|none", "Tone curve of 8-bit colour. Default: neutral.",
     [](Settings& s, Text t) { s.request.tone_map = ToneMap(parse_word(t, kToneMapNames)); }},
    {"exposure", "EV", "Brightens 8-bit colour, in stops. Default: 0, or less if a model's lights need it.",
     [](Settings& s, Text t) { s.exposure_stops = float(parse_number(t, -kMaxStops, kMaxStops)); }},
    {"shadows", "on|off", "Shadow maps in raster. Default: on.",
     [](Settings& s, Text t) { s.request.shadows = parse_switch(t); }},
};

constexpr Option kAnimationOptions[] = {
    {"variant", "NAME", "One of a glTF model's material variants, by name or by number from 1.",
     [](Settings& s, Text t) { s.selection.variants = {std::string(t)}; }},
    {"animation", "NAME", "The clip to play, by name or by number from 1, or all. Default: the first.",
     [](Settings& s, Text t) { s.selection.animations = {std::string(t)}; }},
    {"time", "SECONDS", "The moment to show, or the start of a sequence. Default: a model's stored pose.",
     [](Settings& s, Text t) { s.time.start = parse_number(t, 0, kMaxSeconds); }},
    {"frames", "N", "How many a sequence has. Without --fps, they span the animation. Default: 24 a second.",
     [](Settings& s, Text t) { s.time.frames = parse_whole(t, 1, kMaxFrames); }},
    {"fps", "N", "A sequence's frames per second.",
     [](Settings& s, Text t) { s.time.frames_per_second = parse_positive(t, kMaxFrames); }},
    {"turntable", "", "Make a sequence go once around the scene, by default in 36 frames.",
     [](Settings& s, Text t) { s.time.turntable = parse_switch(t); }},
};

constexpr Option kDrawingOptions[] = {
    {"two-sided", "", "Show the backs of one-sided materials.",
     [](Settings& s, Text t) { s.request.two_sided = parse_switch(t); }},
    {"wireframe", "", "Draw triangle edges in raster, 1 pixel wide or as in --wireframe 2.5.",
     [](Settings& s, Text t) { s.request.wireframe_width = parse_wireframe(t); }},
    {"point-size", "PIXELS", "Size of points. Default: 2.",
     [](Settings& s, Text t) { s.request.point_size = parse_width(t); }},
    {"line-width", "PIXELS", "Width of lines. Default: 1.",
     [](Settings& s, Text t) { s.request.line_width = parse_width(t); }},
    {"depth-scale", "S", "Steps per scene unit in a depth or distance PNG. Default: 1000.",
     [](Settings& s, Text t) { s.depth_scale = parse_positive(t); }},
};

constexpr Option kRunningOptions[] = {
    {"device", "auto|cpu|cuda[:N]",
     "Default: auto, a GPU unless the CPU would finish first; every device in bench.",
     [](Settings& s, Text t) { s.device = parse_device(t); }},
    {"threads", "N", "Most CPU threads to use. Default: 0, all of them.",
     [](Settings& s, Text t) { s.threads = int(parse_whole(t, 0, kMaxThreads)); }},
    {"strict", "", "Treat warnings as errors.", [](Settings& s, Text t) { s.strict = parse_switch(t); }},
};

constexpr OptionGroup kGroups[] = {{"Quality", kQualityOptions}, {"Camera", kCameraOptions},
                                   {"Light", kLightOptions},     {"Animation", kAnimationOptions},
                                   {"Drawing", kDrawingOptions}, {"Running", kRunningOptions}};

}  // namespace

void Option::apply(Settings& settings, std::string_view text) const {
  parse_as_option(flag(), text, [&](Text value) { parse(settings, value); });
  settings.given.insert(rivalry.empty() ? name : rivalry);
}

Settings with_defaults(Settings settings, std::span<const std::pair<std::string, std::string>> options) {
  for (const auto& [name, text] : options) {
    const Option& option = find_option(name);
    if (name == "size" && settings.camera.pose_file) continue;  // which has its own
    if (!settings.given.contains(option.rivalry.empty() ? option.name : option.rivalry))
      option.apply(settings, text);
  }
  return settings;
}

std::span<const OptionGroup> option_groups() { return kGroups; }

const Option& find_option(std::string_view name) {
  for (const OptionGroup& group : kGroups)
    for (const Option& option : group.options)
      if (option.name == name) return option;
  throw UsageError(fmt::format("there is no option --{}", name));
}

std::string_view name_of(Mode mode) { return kModeNames[size_t(mode)]; }
std::string_view name_of(Pass pass) { return format_of(pass == Pass::display ? Pass::color : pass).name; }
std::string_view name_of(ToneMap tone_map) { return kToneMapNames[size_t(tone_map)]; }

}  // namespace twinlight
