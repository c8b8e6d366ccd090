#include "io/pictures/false_color.h"

namespace twinlight {
namespace {

constexpr float kDimmest = 0.2f;        // sets what was hit apart from what was not
constexpr float kFinestExtent = 1e-3f;  // of the values' size; keeps rounding errors from showing

Vec3 hue_of(u32 label) {
  // Steps of the golden ratio around the colour wheel (Knuth, The Art of Computer Programming 3, 6.4).
  const float turns = float(label * 0x9e3779b9u) * 0x1p-32f;
  const auto wave = [&](float third) { return 0.5f + 0.5f * std::cos(2 * kPi * (turns + third / 3)); };
  return {wave(0), wave(1), wave(2)};
}

}  // namespace

FalseColor::FalseColor(const Pixels& pixels) : pixels_(pixels) {
  if (pixels.type != ChannelType::float32) return;
  Vec3 high(-kInfinity);
  for (size_t pixel = 0; pixel < size_t(pixels.width) * pixels.height; ++pixel)
    if (const Vec3 value = floats_at(pixel); value != Vec3(0)) {
      low_ = glm::min(low_, value);
      high = glm::max(high, value);
    }
  extent_ = max_of(largest(high - low_), kFinestExtent * largest(glm::abs(high)));
}

Vec3 FalseColor::at(size_t pixel) const {
  const auto lifted = [](Vec3 share) { return kDimmest + (1 - kDimmest) * share; };
  if (pixels_.type == ChannelType::uint32) {
    const u32 label = pixels_.values<u32>()[pixel];
    return label == 0 ? Vec3(0) : lifted(hue_of(label));
  }
  const Vec3 value = floats_at(pixel);
  return value == Vec3(0) ? value : lifted((value - low_) / extent_);
}

Vec3 FalseColor::floats_at(size_t pixel) const {
  const float* values = &pixels_.values<float>()[pixel * pixels_.channels];
  return pixels_.channels == 1 ? Vec3(values[0]) : Vec3(values[0], values[1], values[2]);
}

}  // namespace twinlight
