#include "scene/patterns.h"

#include <tbb/parallel_for.h>

#include "core/color.h"
#include "core/sampler.h"

namespace twinlight {
namespace {

// `share` gives how much of the second colour lies at a place from (0, 0) to (1, 1).
Image painted(int side, const Palette& palette, auto share) {
  Image image = {side, side, std::vector<u32>(size_t(side) * side)};
  const auto byte = [&](float value) { return palette.is_srgb ? to_srgb_byte(value) : to_byte(value); };
  tbb::parallel_for(0, side, [&](int y) {
    for (int x = 0; x < side; ++x) {
      const Vec3 color = lerp(palette.first, palette.second, share((Vec2(x, y) + 0.5f) / float(side)));
      image.texels[y * side + x] = pack_rgba8(byte(color.x), byte(color.y), byte(color.z), 255u);
    }
  });
  return image;
}

// Perlin 2002, "Improving Noise", on a lattice that wraps after a power of two.
float gradient_noise(Vec2 place, u32 cells, u32 seed) {
  const glm::uvec2 cell(place * float(cells));
  const Vec2 within = place * float(cells) - Vec2(cell);
  const auto from_corner = [&](u32 x, u32 y) {
    const u32 bits = hash(((cell.y + y) & (cells - 1)) * cells + ((cell.x + x) & (cells - 1)), seed);
    return dot(Vec2(bits & 0xffff, bits >> 16) / 32767.5f - 1.0f, within - Vec2(x, y));
  };
  const Vec2 fade = within * within * within * (within * (within * 6.0f - 15.0f) + 10.0f);
  return lerp(lerp(from_corner(0, 0), from_corner(1, 0), fade.x),
              lerp(from_corner(0, 1), from_corner(1, 1), fade.x), fade.y);
}

}  // namespace

Image checker_image(const Palette& palette) {
  // With fewer texels, filters would blur its edges too early.
  return painted(128, palette, [](Vec2 place) { return float((place.x < 0.5f) != (place.y < 0.5f)); });
}

Image noise_image(const Palette& palette, u32 octaves, u32 seed) {
  constexpr float kContrast = 1.1f, kKept = 0.55f;  // of the amplitude, from one octave to the next
  return painted(octaves > 5 ? 1024 : 512, palette, [=](Vec2 place) {
    float sum = 0.5f, amplitude = kContrast;
    for (u32 octave = 0; octave < octaves; ++octave, amplitude *= kKept)
      sum += amplitude * gradient_noise(place, 4 << octave, hash(seed, octave + 1));
    return saturate(sum);
  });
}

}  // namespace twinlight
