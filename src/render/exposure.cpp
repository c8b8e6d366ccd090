#include "render/exposure.h"

#include <algorithm>
#include <vector>

#include "core/color.h"

namespace twinlight {
namespace {

// The brightest fifth is left to lamps and highlights. If the rest reaches beyond kBurntOut, it is brought
// down towards kBright.
constexpr double kMeteredShare = 0.8;
constexpr float kBurntOut = 1.5f, kBright = 0.6f;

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
  const float seen_level = metered_level(levels);
  // What no light reaches says nothing about the light's strength.
  std::erase(levels, 0.0f);
  const float level = levels.empty() ? 0 : metered_level(levels);
  if (level <= kBurntOut) return {0, seen_level};
  // Two stops for each one of excess, so that the exposure leaves 0 without a jump.
  const float stops = max_of(2 * std::log2(kBurntOut / level), std::log2(kBright / level));
  return {std::round(2 * stops) / 2, seen_level};
}

}  // namespace twinlight
