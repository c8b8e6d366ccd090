#include <fmt/format.h>

#include "dataset/checksum.h"
#include "dataset/recipe/recipe.h"
#include "render/options.h"
#include "render/shot.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

// Nine digits hide the last bits, in which the sines of two machines may differ.
std::string numbers(std::initializer_list<double> values) {
  return fmt::format("{:.9g}", fmt::join(values, ","));
}

std::string text_of(const Intrinsics& lens) { return numbers({lens.fx, lens.fy, lens.cx, lens.cy}); }
std::string text_of(DVec3 vector) { return numbers({vector.x, vector.y, vector.z}); }
std::string text_of(bool is_on) { return is_on ? "on" : "off"; }
std::string text_of(const std::optional<double>& number) { return number ? numbers({*number}) : "none"; }

std::string text_of(const std::vector<DatasetView>& views) {
  u64 sum = 0;
  for (const auto& [to_world, lens] : views)
    for (int column = 0; column < 4; ++column)
      sum = checksum_of(as_bytes(text_of(DVec3(to_world[column])) + text_of(lens)), sum);
  return fmt::format("a file with the checksum {:016x}", sum);
}

// Every shard would have to read a whole folder of maps, so those go by their names and sizes.
std::string text_of(const std::vector<EnvironmentChoice>& choices) {
  if (choices.empty()) return "trellis";
  if (const auto* radiance = std::get_if<Vec3>(&choices.front())) return text_of(DVec3(*radiance));
  if (const auto* built_in = std::get_if<BuiltInEnvironment>(&choices.front()))
    return *built_in == BuiltInEnvironment::studio ? "studio" : "none";
  if (choices.size() == 1)
    return fmt::format("a file with the checksum {:016x}",
                       checksum_of_file(std::get<fs::path>(choices.front())));
  u64 sum = 0;
  for (const EnvironmentChoice& choice : choices) {
    const auto& file = std::get<fs::path>(choice);
    sum = checksum_of(as_bytes(fmt::format("{}/{}", file.filename().string(), fs::file_size(file))), sum);
  }
  return fmt::format("{} files with the checksum {:016x}", choices.size(), sum);
}

std::string text_of(const Background& background) {
  if (background.kind == BackgroundKind::color) return "linear " + text_of(DVec3(background.color));
  return background.kind == BackgroundKind::transparent ? "transparent" : "env";
}

}  // namespace

std::map<std::string, std::string> Recipe::summary() const {
  const FrameRequest& request = settings.request;
  const CameraSettings& camera = settings.camera;
  std::vector<std::string> files;
  for (const auto& [pass, ending] : passes) files.push_back(std::string(name_of(pass)) + ending);
  const bool samples_vary = request.mode == Mode::hybrid && !settings.samples;
  const bool has_pattern = given_views.empty();
  return {
      {"layout", std::string(name_of(layout))},
      {"views", std::to_string(view_count)},
      {"passes", fmt::format("{}", fmt::join(files, ","))},
      {"tar", std::to_string(assets_per_tar)},
      {"cameras", has_pattern ? std::string(name_of(pattern)) : text_of(given_views)},
      {"radius", text_of(radius)},
      {"elevation", numbers({elevations.lowest, elevations.highest})},
      {"intrinsics", has_pattern && radius ? text_of(lens) : "none"},
      {"size", fmt::format("{}x{}", request.width, request.height)},
      {"mode", std::string(name_of(request.mode))},
      {"spp", samples_vary ? "default"
                           : std::to_string(settings.samples.value_or(default_samples(request.mode, {})))},
      {"bounces", std::to_string(request.bounces)},
      {"seed", std::to_string(request.seed)},
      {"denoise", text_of(request.is_denoised())},
      {"up", camera.up ? text_of(*camera.up) : "default"},
      {"aperture", text_of(camera.aperture)},
      {"f-stop", text_of(camera.f_stop)},
      {"focus-distance", text_of(camera.focus_distance)},
      {"env", text_of(environments)},
      {"background", text_of(request.background)},
      {"tonemap", std::string(name_of(request.tone_map))},
      {"exposure", numbers({request.exposure_stops})},
      {"shadows", text_of(request.shadows)},
      {"variant", fmt::format("{}", fmt::join(settings.selection.variants, ","))},
      {"animation", fmt::format("{}", fmt::join(settings.selection.animations, ","))},
      {"time", text_of(settings.time.start)},
      {"two-sided", text_of(request.two_sided)},
      {"wireframe", numbers({request.wireframe_width})},
      {"point-size", numbers({request.point_size})},
      {"line-width", numbers({request.line_width})},
      {"depth-scale", numbers({settings.depth_scale})},
  };
}

}  // namespace twinlight::dataset
