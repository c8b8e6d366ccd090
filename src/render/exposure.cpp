#include "render/exposure.h"

#include <algorithm>

#include "core/color.h"
#include "render/camera_choice.h"

namespace twinlight {
namespace {

// The brightest fifth is left to lamps and highlights. If the rest reaches beyond kBurntOut, it is brought
// down to kBright.
constexpr double kMeteredShare = 0.8;
constexpr float kBurntOut = 1.5f, kBright = 0.6f;

constexpr int kPreviewSide = 96;
constexpr u32 kPreviewPathSamples = 8;

}  // namespace

float exposure_for(const Pixels& color) {
  const std::span<const float> values = color.values<float>();
  std::vector<float> lit;
  for (size_t i = 0; i < values.size(); i += 4) {
    const float brightness = luminance({values[i], values[i + 1], values[i + 2]}), alpha = values[i + 3];
    if (alpha > 0 && brightness > 0 && std::isfinite(brightness / alpha)) lit.push_back(brightness / alpha);
  }
  if (lit.empty()) return 0;
  const auto metered = lit.begin() + i64(kMeteredShare * double(lit.size() - 1));
  std::ranges::nth_element(lit, metered);
  return *metered > kBurntOut ? std::round(2 * std::log2(kBright / *metered)) / 2 : 0;
}

void settle_exposure(Renderer& renderer, Shot& shot) {
  if (!shot.needs_metering) return;
  FrameRequest request = shot.request;
  const int shrink = divide_up(max_of(request.width, request.height), kPreviewSide);
  request.width = divide_up(request.width, shrink);
  request.height = divide_up(request.height, shrink);
  request.passes = {Pass::color};
  request.background = {BackgroundKind::transparent};
  request.samples = request.mode == Mode::path ? kPreviewPathSamples : 1;
  // Neither another seed nor a slow machine may change the exposure.
  request.seed = 0;
  request.time_limit_seconds = kInfinity;
  const Camera camera = resized({shot.camera, shot.size()}, {request.width, request.height}).camera;
  renderer.render({&camera, 1}, request);
  shot.request.exposure_stops = exposure_for(renderer.download(Pass::color));
  shot.needs_metering = false;
}

}  // namespace twinlight
