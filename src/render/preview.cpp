#include "render/preview.h"

#include <algorithm>
#include <utility>

#include "render/camera_choice.h"

namespace twinlight {
namespace {

constexpr int kPreviewSide = 96;
constexpr u32 kMeteredPathSamples = 8, kMostCoverageSamples = 4;
constexpr float kNearlyBlack = 0.05f;  // the default tone curve shows it as about 33 of 255

Size preview_size(const Shot& shot) {
  const double long_side = max_of(shot.request.width, shot.request.height);
  const auto scaled = [&](int side) { return max_of(int(std::lround(side * kPreviewSide / long_side)), 1); };
  return {scaled(shot.request.width), scaled(shot.request.height)};
}

Pixels render_alone(Renderer& renderer, const Shot& shot, Size size, Pass pass) {
  FrameRequest request = shot.request;
  request.width = size.width;
  request.height = size.height;
  request.passes = {pass};
  request.background = {BackgroundKind::transparent};
  request.wireframe_width = 0;
  request.denoised = {};
  // Neither another seed nor a slow machine may change the answer.
  request.seed = 0;
  request.time_limit_seconds = kInfinity;
  const Camera camera = resized({shot.camera, shot.size()}, size).camera;
  renderer.render({&camera, 1}, request);
  return renderer.download(pass);
}

bool sees_anything(Renderer& renderer, Shot shot) {
  shot.request.bounces = 0;
  shot.request.shadows = false;
  const std::span<const u32> ids = render_alone(renderer, shot, preview_size(shot), Pass::id).values<u32>();
  if (std::ranges::max(ids) > 0) return true;
  // Something small may fall between the samples of a preview.
  shot.request.samples = min_of(shot.request.samples, kMostCoverageSamples);
  return std::ranges::max(render_alone(renderer, shot, shot.size(), Pass::display).values<u32>()) > 0;
}

bool sees_backs(Renderer& renderer, Shot shot) {
  return !std::exchange(shot.request.two_sided, true) && sees_anything(renderer, shot);
}

}  // namespace

Metering meter_preview(Renderer& renderer, const Shot& shot) {
  Shot metered = shot;
  metered.request.samples = shot.request.mode == Mode::raster ? 1 : kMeteredPathSamples;
  return meter(render_alone(renderer, metered, preview_size(shot), Pass::color));
}

void focus(Renderer& renderer, Shot& shot) {
  Lens& lens = shot.camera.lens;
  if (lens.aperture == 0 || lens.focus_distance > 0) return;
  // With odd sides, one pixel lies right at the centre.
  const Size size = {preview_size(shot).width | 1, preview_size(shot).height | 1};
  const std::span<const float> depths = render_alone(renderer, shot, size, Pass::depth).values<float>();
  float nearest = kInfinity;
  for (int i = 0; i < int(depths.size()); ++i) {
    const glm::ivec2 pixel(i % size.width - size.width / 2, i / size.width - size.height / 2);
    const float off_center = dot(Vec2(pixel), Vec2(pixel));
    if (depths[i] > 0 && off_center < nearest) {
      nearest = off_center;
      lens.focus_distance = depths[i];
    }
  }
}

void preview(Renderer& renderer, Shot& shot, const Warn& warn) {
  if (!has_elements(*shot.scene)) return;
  if (!sees_anything(renderer, shot)) {
    warn(sees_backs(renderer, shot)
             ? "nothing is in view but the backs of one-sided surfaces; try --two-sided"
             : "nothing is in view");
    return;
  }
  focus(renderer, shot);
  FrameRequest& request = shot.request;
  const bool is_exposed = request.passes.has(Pass::display),
             sets_exposure = is_exposed && shot.needs_metering;
  const bool checks_light = shot.may_be_dark && (is_exposed || request.passes.has(Pass::color));
  if (!sets_exposure && !checks_light) return;
  // Shadow maps would be drawn again for the real size, which only an exposure is worth.
  Shot metered = shot;
  metered.request.shadows &= sets_exposure;
  const Metering metering = meter_preview(renderer, metered);
  // Feeble light is no problem for someone who has raised the exposure to match.
  const float gain = is_exposed ? std::exp2(max_of(request.exposure_stops, 0.0f)) : 1;
  if (checks_light && metering.level * gain < kNearlyBlack)
    warn("the input's own light leaves it nearly black; try --env studio");
  if (sets_exposure) request.exposure_stops = metering.stops;
}

}  // namespace twinlight
