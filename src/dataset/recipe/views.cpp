#include "dataset/recipe/views.h"

#include <numbers>

#include "core/sampler.h"
#include "scene/f_stop.h"

namespace twinlight::dataset {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
// glTF's front faces -Y here.
constexpr double kFront = -0.25;
// The fields of view of TRELLIS's second set.
constexpr double kNarrowest = 10 * kRadiansPerDegree, kWidest = 70 * kRadiansPerDegree;

DVec3 direction_of(double turns, double height) {
  const double level = std::sqrt(max_of(1 - height * height, 0.0));
  return {std::cos(kTurn * turns) * level, std::sin(kTurn * turns) * level, height};
}

enum class Draw : u8 { shifts, direction, radius };

DVec2 random_pair(u32 key, Draw draw, u32 view = 0) {
  const u32 own = hash(hash(key, u32(draw)), view);
  return {to_fraction(hash(own, 0)), to_fraction(hash(own, 1))};
}

// Even steps in height cover a sphere evenly (Archimedes).
DVec3 direction_to(u32 view, const Recipe& recipe, u32 key) {
  const auto height = [&](double share) {
    return std::lerp(std::sin(recipe.elevations.highest * kRadiansPerDegree),
                     std::sin(recipe.elevations.lowest * kRadiansPerDegree), share);
  };
  const double count = recipe.view_count;
  switch (recipe.pattern) {
    case CameraPattern::spiral:  // González 2010, "Measurement of Areas on a Sphere Using Fibonacci ...
                                 // Lattices"
      return direction_of(kFront + view * (2 - std::numbers::phi), height((view + 0.5) / count));
    case CameraPattern::ring:
      return direction_of(kFront + view / count, height(0));
    case CameraPattern::random: {
      const DVec2 drawn = random_pair(key, Draw::direction, view);
      return direction_of(drawn.x, height(drawn.y));
    }
    case CameraPattern::trellis:
      break;
  }
  return trellis_direction(view, recipe.view_count, random_pair(key, Draw::shifts));
}

// One over its square is uniform.
double random_radius(u32 key, u32 view) {
  const double share = random_pair(key, Draw::radius, view).x;
  return kCubeRadius / std::sqrt(std::lerp(std::pow(std::sin(kNarrowest / 2), 2),
                                           std::pow(std::sin(kWidest / 2), 2), share));
}

}  // namespace

Intrinsics lens_of_angle(double angle, Size size) {
  const double focal = min_of(size.width, size.height) / (2 * std::tan(angle / 2));
  return {focal, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0};
}

Intrinsics lens_that_fits(double radius, Size size) {
  return lens_of_angle(2 * std::asin(kCubeRadius / radius), size);
}

double radius_that_fits(const Intrinsics& lens, Size size) {
  return kCubeRadius / std::sin(std::atan(min_of(size.width / lens.fx, size.height / lens.fy) / 2));
}

DVec3 trellis_direction(u32 view, u32 count, DVec2 shifts) {
  const double rise = 4 * (view + shifts.x) / count - 1;
  return direction_of(reverse_bits(view) * 0x1p-32 + shifts.y, rise < 0 ? rise : rise / 3);
}

std::vector<DatasetView> views_of(const Recipe& recipe, std::string_view asset_name) {
  if (!recipe.given_views.empty()) return recipe.given_views;
  const u32 key = recipe.key_of(asset_name);
  std::vector<DatasetView> views;
  for (u32 view = 0; view < recipe.view_count; ++view) {
    const double radius = recipe.radius ? *recipe.radius : random_radius(key, view);
    views.push_back({look_at(direction_to(view, recipe, key) * radius, DVec3(0), {0, 0, 1}),
                     recipe.radius ? recipe.lens : lens_that_fits(radius, recipe.size())});
  }
  return views;
}

Camera camera_of(const DatasetView& view, const Recipe& recipe) {
  const CameraSettings& given = recipe.settings.camera;
  const double aperture =
      given.f_stop ? aperture_at(*given.f_stop, view.lens, recipe.size().height) : given.aperture.value_or(0);
  return {.to_world = glm::transpose(kToDatasetWorld) * view.to_world,
          .projection = view.lens,
          .lens = {aperture, given.focus_distance.value_or(glm::length(DVec3(view.to_world[3])))}};
}

}  // namespace twinlight::dataset
