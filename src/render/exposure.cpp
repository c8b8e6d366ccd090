#include "render/exposure.h"

#include <algorithm>

#include "core/color.h"
#include "render/camera_choice.h"

namespace twinlight {
namespace {

// The brightest fifth is left to lamps and highlights. If the rest reaches beyond kBurntOut, it is brought
// down to kBright.
constexpr double kMeteredShare = 0.8;
constexpr float kBurntOut = 1.5f, kBright = 0.6f, kNearlyBlack = 0.003f;

constexpr int kPreviewSide = 96;
constexpr u32 kPreviewPathSamples = 8;

float metered_level(std::vector<float>& levels) {
  const auto metered = levels.begin() + i64(kMeteredShare * double(levels.size() - 1));
  std::ranges::nth_element(levels, metered);
  return *metered;
}

}  // namespace

Metering meter(const Pixels& color) {
  const std::span<const float> values = color.values<float>();
  std::vector<float> levels;
  for (size_t i = 0; i < values.size(); i += 4) {
    const float brightness = luminance({values[i], values[i + 1], values[i + 2]}), alpha = values[i + 3];
    if (alpha > 0 && std::isfinite(brightness / alpha)) levels.push_back(brightness / alpha);
  }
  if (levels.empty()) return {};
  const bool is_dark = metered_level(levels) < kNearlyBlack;
  // What no light reaches says nothing about the light's strength.
  std::erase(levels, 0.0f);
  const float level = levels.empty() ? 0 : metered_level(levels);
  if (level <= kBurntOut) return {0, is_dark};
  return {std::round(2 * std::log2(kBright / level)) / 2, false};
}

Metering settle_exposure(Renderer& renderer, Shot& shot) {
  if (!shot.needs_metering) return {};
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
  const Metering metering = meter(renderer.download(Pass::color));
  shot.request.exposure_stops = metering.stops;
  shot.needs_metering = false;
  return metering;
}

}  // namespace twinlight
