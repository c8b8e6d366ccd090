#include "dataset/recipe/recipe.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/sampler.h"
#include "dataset/checksum.h"
#include "dataset/recipe/transforms.h"
#include "dataset/recipe/views.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

// The Lego scene of Mildenhall et al. 2020, whose trainer samples only the depths from 2 to 6.
constexpr double kNerfAngle = 0.6911112070083618, kNerfRadius = 4.031128874;
constexpr double kTrellisRadius = 2, kDefaultAngle = 40 * kRadiansPerDegree, kRingElevation = 20;
// Blender shows its frame 1, at 24 frames a second.
constexpr double kTrellisSeconds = 1.0 / 24;

std::vector<PassFile> with_endings(std::vector<PassFile> passes, Layout layout) {
  for (auto& [pass, ending] : passes) {
    const bool is_read_as_png = pass == Pass::color || (pass == Pass::depth && layout == Layout::nerfstudio);
    if (ending.empty()) ending = is_read_as_png ? ".png" : ".npy";
    // Its loader adds ".png" to a picture's name, and nerfstudio's takes any depth for millimetres.
    if (ending != ".png" && is_read_as_png && (pass == Pass::depth || layout == Layout::nerf))
      throw UsageError(fmt::format("--passes: the readers of --layout {} need {} as .png", name_of(layout),
                                   format_of(pass).name));
    if (pass == Pass::color && (ending == ".png" || ending == ".jpg")) pass = Pass::display;
  }
  return passes;
}

std::vector<EnvironmentChoice> list_environments(const EnvironmentChoice& choice) {
  const auto* folder = std::get_if<fs::path>(&choice);
  if (!folder || !fs::is_directory(*folder)) return {choice};
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(*folder))
    if (const std::string ending = ending_of(file);
        (ending == ".hdr" || ending == ".exr") && !file.filename().native().starts_with('.'))
      files.push_back(file);
  if (files.empty()) throw FileError(folder->string() + ": the folder has no .hdr or .exr file");
  std::ranges::sort(files);
  return {files.begin(), files.end()};
}

void refuse_if(bool is_given, std::string_view option, std::string_view reason) {
  if (is_given) throw UsageError(fmt::format("{} does not go with {}", option, reason));
}

void take_views(const fs::path& file, const BatchOptions& options, Recipe& recipe) {
  const CameraSettings& camera = recipe.settings.camera;
  refuse_if(options.radius || options.elevations || camera.projection, "--cameras FILE",
            "--radius, --elevation, --fov-y or --intrinsics");
  GivenViews given = read_transforms(file, camera.size, recipe.size());
  if (options.views > given.views.size())
    throw UsageError(
        fmt::format("--views {}: {} has only {}", *options.views, file.string(), given.views.size()));
  given.views.resize(options.views.value_or(given.views.size()));
  recipe.settings.request.width = given.size.width;
  recipe.settings.request.height = given.size.height;
  recipe.view_count = u32(given.views.size());
  recipe.given_views = std::move(given.views);
}

void plan_views(CameraPattern pattern, const BatchOptions& options, Recipe& recipe) {
  const Layout layout = recipe.layout;
  recipe.view_count = options.views.value_or(layout == Layout::trellis_cond ? 24 : 150);
  recipe.pattern = pattern;
  const bool is_ring = pattern == CameraPattern::ring;
  recipe.elevations =
      options.elevations.value_or(is_ring ? Elevations{kRingElevation, kRingElevation} : Elevations());
  refuse_if(options.elevations && pattern == CameraPattern::trellis, "--elevation",
            "TRELLIS's views; add --cameras spiral, ring or random");
  refuse_if(is_ring && recipe.elevations.lowest != recipe.elevations.highest, "--cameras ring",
            "a range of elevations");

  const Size size = recipe.size();
  const std::optional<Projection>& projection = recipe.settings.camera.projection;
  recipe.lens = projection ? intrinsics_of(*projection, size.width, size.height)
                           : lens_of_angle(layout == Layout::nerf ? kNerfAngle : kDefaultAngle, size);
  recipe.radius = options.radius;
  if (layout == Layout::trellis_cond && !projection) {
    if (!options.radius) return;
    refuse_if(*options.radius <= kCubeRadius, "a --radius within the asset",
              "--layout trellis-cond; add --fov-y");
    recipe.lens = lens_that_fits(*options.radius, size);
  }
  if (!options.radius)
    recipe.radius = layout == Layout::trellis ? kTrellisRadius
                    : layout == Layout::nerf  ? kNerfRadius
                                              : radius_that_fits(recipe.lens, size);
}

// The readers of all but nerfstudio know only the angle.
void check_lenses(const Recipe& recipe) {
  if (recipe.layout == Layout::nerfstudio) return;
  constexpr double kPixels = 1e-3;
  const Size size = recipe.size();
  const auto check = [&](const Intrinsics& lens, const Intrinsics& first) {
    const DVec3 off((lens.fx / lens.fy - 1) * size.height, lens.cx - (size.width - 1) / 2.0,
                    lens.cy - (size.height - 1) / 2.0);
    if (glm::length(off) > kPixels ||
        (recipe.layout == Layout::nerf && std::abs(lens.fx - first.fx) > kPixels))
      throw UsageError(fmt::format(
          "--layout {} can state only {} centred camera with square pixels; use --layout nerfstudio",
          name_of(recipe.layout), recipe.layout == Layout::nerf ? "one" : "a"));
  };
  if (recipe.given_views.empty()) check(recipe.lens, recipe.lens);
  for (const DatasetView& view : recipe.given_views) check(view.lens, recipe.given_views.front().lens);
}

// nerfstudio's depth has no other scale or format to turn to.
void check_depths(const Recipe& recipe) {
  constexpr double kFarthest = 65.535 - kCubeRadius;
  if (recipe.layout != Layout::nerfstudio || !recipe.settings.request.passes.has(Pass::depth)) return;
  for (const DatasetView& view : views_of(recipe, ""))
    if (const double radius = glm::length(DVec3(view.to_world[3])); radius > kFarthest)
      throw UsageError(
          fmt::format("a camera is {:.1f} away, but the depth of --layout nerfstudio ends at 65.5", radius));
}

}  // namespace

Recipe::Recipe(const BatchOptions& options, const Settings& given)
    : layout(options.layout),
      settings(given),
      passes(with_endings(options.passes, layout)),
      assets_per_tar(options.assets_per_tar) {
  FrameRequest& request = settings.request;
  const int side = layout == Layout::trellis_cond ? 1024 : 512;
  const Size size = given.camera.size.value_or(Size{side, side});
  request.width = size.width;
  request.height = size.height;
  request.background = given.background.value_or(Background());
  request.exposure_stops = given.exposure_stops.value_or(0);
  request.passes = {};
  for (const PassFile& file : passes) request.passes.add(file.pass);
  if (is_trellis()) {
    if (!given.given.contains("tonemap")) request.tone_map = ToneMap::filmic;
    if (!given.given.contains("two-sided")) request.two_sided = true;
    if (!given.time.start) settings.time.start = kTrellisSeconds;
  }
  settings.selection.plays = settings.time.start.has_value();
  if (given.environment || !is_trellis())
    environments = list_environments(given.environment.value_or(BuiltInEnvironment::studio));
  refuse_if(layout == Layout::nerfstudio && given.depth_scale != Settings().depth_scale, "--depth-scale",
            "--layout nerfstudio, whose depth is in thousandths");
  if (given.camera.up == DVec3(0)) throw UsageError("the up vector is zero");

  const CameraSource source =
      options.cameras.value_or(is_trellis() ? CameraPattern::trellis : CameraPattern::spiral);
  if (const auto* file = std::get_if<fs::path>(&source))
    take_views(*file, options, *this);
  else
    plan_views(std::get<CameraPattern>(source), options, *this);
  check_lenses(*this);
  check_depths(*this);
  if (layout == Layout::nerf && view_count < 3)
    throw UsageError("--layout nerf needs at least 3 views: for training, validation and testing");
}

u32 Recipe::key_of(std::string_view asset_name) const {
  return hash(settings.request.seed, u32(checksum_of(as_bytes(asset_name))));
}

}  // namespace twinlight::dataset
