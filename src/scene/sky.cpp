// One even layer of air that scatters light once, which has a closed form: Chandrasekhar 1950, "Radiative
// Transfer", section 21. Further bounces are a rough, even glow.
#include "scene/sky.h"

#include <tbb/parallel_for.h>

#include <glm/exponential.hpp>

namespace twinlight {
namespace {

constexpr float kSunlight = 3.4f, kSunDiameter = 0.0093f;
// Optical depths straight up, at 630, 550 and 450 nm.
constexpr Vec3 kAir = {0.056f, 0.097f, 0.221f}, kOzone = {0.03f, 0.028f, 0.002f},
               kHazeColor = {0.87f, 1, 1.22f};

// Kasten and Young 1989, "Revised Optical Air Mass Tables and Approximation Formula".
float air_mass(float sine) {
  const float elevation = std::asin(saturate(sine)) * (180 / kPi);
  return 1 / (saturate(sine) + 0.50572f * std::pow(elevation + 6.07995f, -1.6364f));
}

Vec3 towards_sun(const Sky& sky) {
  const double up = sky.sun_elevation * kRadiansPerDegree, around = sky.sun_azimuth * kRadiansPerDegree;
  return {std::cos(up) * std::sin(around), std::sin(up), std::cos(up) * std::cos(around)};
}

Vec3 depth_of(const Sky& sky) { return kAir + kHazeColor * sky.haze; }

// Ozone lies above the rest, so the sun's slant through it is gentler.
Vec3 light_below_ozone(float sun_mass) { return kSunlight * glm::exp(-kOzone * min_of(sun_mass, 10.0f)); }

// The mean transmittance over all heights at which light can turn towards the eye.
Vec3 passing_share(Vec3 depth, float sun_mass, float view_mass) {
  const Vec3 gap = max_of(depth * std::abs(view_mass - sun_mass), Vec3(1e-3f));
  return glm::exp(-depth * min_of(view_mass, sun_mass)) * (1.0f - glm::exp(-gap)) / gap;
}

Vec3 scattered(const Sky& sky, Vec3 to_sun, Vec3 direction) {
  constexpr float kForward = 0.7f;
  const float cosine = dot(direction, to_sun), view_mass = air_mass(direction.y),
              sun_mass = air_mass(to_sun.y);
  const float rayleigh = 0.75f * (1 + square(cosine));
  // Henyey and Greenstein 1941, "Diffuse Radiation in the Galaxy".
  const float henyey_greenstein =
      (1 - square(kForward)) / std::pow(1 + square(kForward) - 2 * kForward * cosine, 1.5f);
  const Vec3 depth = depth_of(sky);
  const Vec3 once = (kAir * rayleigh + kHazeColor * sky.haze * henyey_greenstein) *
                    passing_share(depth, sun_mass, view_mass);
  // It comes from the rest of the sky, so a low sun does not redden it. Its strength is chosen by eye.
  const Vec3 glow =
      kAir * Vec3(0.9f, 1.2f, 1.7f) * std::sqrt(0.1f + to_sun.y) * passing_share(depth, 1, view_mass);
  return light_below_ozone(sun_mass) * (once + glow) * (view_mass / (4 * kPi));
}

}  // namespace

Light Sky::sun() const {
  const Vec3 to_sun = towards_sun(*this);
  const float mass = air_mass(to_sun.y);
  return {.name = "sun",
          .kind = LightKind::sun,
          .intensity = light_below_ozone(mass) * glm::exp(-depth_of(*this) * mass),
          .direction = -to_sun,
          .angular_diameter = kSunDiameter};
}

Environment Sky::map() const {
  constexpr int kRows = 256, kColumns = 2 * kRows;
  Environment sky = {kColumns, kRows, std::vector<Vec3>(size_t(kColumns) * kRows)};
  const Vec3 to_sun = towards_sun(*this);
  const auto direction_of = [](int column, int row) {
    return direction_at((Vec2(column, row) + 0.5f) / Vec2(kColumns, kRows));
  };
  const auto texel = [&](int column, int row) -> Vec3& { return sky.radiance[row * kColumns + column]; };
  tbb::parallel_for(0, kRows / 2, [&](int row) {
    for (int column = 0; column < kColumns; ++column)
      texel(column, row) = scattered(*this, to_sun, direction_of(column, row));
  });

  Vec3 irradiance = sun().intensity * to_sun.y;
  for (int row = 0; row < kRows / 2; ++row) {
    const float sine = direction_of(0, row).y,
                solid_angle = std::sqrt(1 - square(sine)) * square(kPi / kRows);
    for (int column = 0; column < kColumns; ++column) irradiance += texel(column, row) * (sine * solid_angle);
  }
  // Distant ground fades into the horizon.
  for (int row = kRows / 2; row < kRows; ++row) {
    const float veil = std::exp(25 * direction_of(0, row).y);
    for (int column = 0; column < kColumns; ++column)
      texel(column, row) = lerp(ground_albedo * irradiance / kPi, texel(column, kRows / 2 - 1), veil);
  }
  return sky;
}

}  // namespace twinlight
