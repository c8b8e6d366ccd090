// Starts with one light for all emitters, and keeps splitting the group whose light misplaces most power.
#include "raster/lighting/fit_area_lights.h"

#include <algorithm>
#include <span>

#include "core/color.h"

namespace twinlight {
namespace {

// A group is left alone if it misplaces less than this share of its power.
constexpr double kTolerance = 0.05;
// Lamps are kept apart up to the first number of lights, and are cut into pieces up to the second.
constexpr size_t kMostLights = 256, kMostLightsWithPieces = 32;

double power_of(const GlowingTriangle& emitter) { return double(luminance(emitter.radiance)) * emitter.area; }
DVec3 center_of(const GlowingTriangle& e) {
  return (DVec3(e.triangle.v[0]) + DVec3(e.triangle.v[1]) + DVec3(e.triangle.v[2])) / 3.0;
}
DVec3 lamp_of(const GlowingTriangle& emitter) { return emitter.lamp_center; }
DVec3 normal_of(const GlowingTriangle& emitter) { return emitter.normal; }

float area_of(const AreaLight& light) {
  float area = 0;
  for (int i = 2; i < light.corner_count; ++i)
    area +=
        dot(Triangle{{light.corners[0], light.corners[i - 1], light.corners[i]}}.normal(), light.normal) / 2;
  return area;
}

template <class Value>
DVec3 mean_of(std::span<const GlowingTriangle> emitters, Value value_of) {
  DVec4 sum(0);
  for (const GlowingTriangle& emitter : emitters) sum += DVec4(value_of(emitter), 1) * power_of(emitter);
  return DVec3(sum) / sum.w;
}

struct Group {
  std::span<GlowingTriangle> emitters;
  AreaLight light = {};
  double power = 0, misplaced = 0;
  bool is_one_lamp = true;

  explicit Group(std::span<GlowingTriangle> members) : emitters(members) {
    const DVec3 center = mean_of(emitters, center_of), mean_normal = mean_of(emitters, normal_of);
    DVec3 colored_power(0);
    double squares = 0, area = 0, outward = 0;
    for (const GlowingTriangle& emitter : emitters) {
      colored_power += DVec3(emitter.radiance) * double(emitter.area);
      power += power_of(emitter);
      area += emitter.area;
      squares += double(length_squared(emitter.radiance)) * emitter.area;
      outward += glm::dot(center_of(emitter) - center, normal_of(emitter)) * emitter.area;
      for (const Vec3 corner : emitter.triangle.v)
        light.radius = max_of(light.radius, length(corner - Vec3(center)));
      is_one_lamp &= emitter.lamp_center == emitters[0].lamp_center;
    }
    // The area of an even glow with the same mean and spread. Holes and hot spots make it less than the
    // shape's.
    const double even_area = glm::dot(colored_power, colored_power) / squares,
                 flatness = glm::length(mean_normal);
    light.center = center;
    if (flatness < 0.5 && outward > 0) {
      // A convex body shows a quarter of its surface, on average over all directions (Cauchy).
      light.area = float(area / 4);
      light.radiance = colored_power / area;
      misplaced = power * (1 - (1 - flatness) * min_of(even_area / (3.7 * kPi * square(light.radius)), 1.0));
      return;
    }
    light.normal = flatness > 1e-3 ? Vec3(mean_normal / flatness) : emitters[0].normal;
    const float size = outline(center);
    light.area = area_of(light);
    if (light.area > 0) light.radiance = colored_power / double(light.area);
    const double fit =
        flatness * min_of(even_area / light.area, 1.0) * max_of(1.0 - light.thickness / size, 0.0);
    misplaced = light.area > 0 ? power * (1 - fit) : power;
  }

  // The corners are those farthest out in evenly spread directions. Returns the polygon's length.
  float outline(Vec3 center) {
    const auto for_each_corner = [&](auto visit) {
      for (const GlowingTriangle& emitter : emitters)
        for (const Vec3 corner : emitter.triangle.v) visit(corner - center);
    };
    Vec3 longest(0);
    for_each_corner([&](Vec3 offset) {
      light.thickness = max_of(light.thickness, dot(offset, light.normal));
      offset -= light.normal * dot(offset, light.normal);
      if (length_squared(offset) > length_squared(longest)) longest = offset;
    });
    // Directions are spread over the shape stretched to be as wide as long, or a sliver would lose a corner.
    const Vec3 along = unit_at_any_scale(longest), across = cross(light.normal, along);
    float half_width = 1e-30f;
    for_each_corner([&](Vec3 offset) { half_width = max_of(half_width, fabsf(dot(offset, across))); });
    for (int i = 0; i < AreaLight::kMostCorners; ++i) {
      const float angle = 2 * kPi * (float(i) + 0.1f) / AreaLight::kMostCorners;
      const Vec3 direction = along * (cosf(angle) * half_width) + across * (sinf(angle) * length(longest));
      Vec3 farthest(0);
      for_each_corner([&](Vec3 offset) {
        farthest = dot(offset, direction) > dot(farthest, direction) ? offset : farthest;
      });
      const Vec3 corner = center + farthest - light.normal * dot(farthest, light.normal);
      if (i == 0 || (corner != light.corners[light.corner_count - 1] && corner != light.corners[0]))
        light.corners[light.corner_count++] = corner;
    }
    return 2 * length(longest);
  }
};

// Parts the emitters at the mean of a value, on the axis where it varies most. Returns how many are below.
template <class Value>
size_t part_by(std::span<GlowingTriangle> emitters, Value value_of) {
  const DVec3 mean = mean_of(emitters, value_of);
  const int axis =
      largest_axis(mean_of(emitters, [&](const GlowingTriangle& e) { return glm::abs(value_of(e) - mean); }));
  const auto is_below = [&](const GlowingTriangle& emitter) { return value_of(emitter)[axis] < mean[axis]; };
  return std::ranges::stable_partition(emitters, is_below).begin() - emitters.begin();
}

// Between lamps if there are several. Within one, by where its emitters are or by where they face, whichever
// fits better. Nothing if none of that parts them.
std::optional<std::pair<Group, Group>> split(const Group& group) {
  const std::span<GlowingTriangle> emitters = group.emitters;
  std::optional<std::pair<Group, Group>> best;
  std::vector<GlowingTriangle> best_order;
  for (const auto value_of : group.is_one_lamp ? std::vector{center_of, normal_of} : std::vector{lamp_of}) {
    const size_t below = part_by(emitters, value_of);
    if (below == 0 || below == emitters.size()) continue;
    const std::pair<Group, Group> halves(emitters.first(below), emitters.subspan(below));
    if (best &&
        halves.first.misplaced + halves.second.misplaced >= best->first.misplaced + best->second.misplaced)
      continue;
    best = halves;
    best_order.assign(emitters.begin(), emitters.end());
  }
  std::ranges::copy(best_order, emitters.begin());
  return best;
}

}  // namespace

std::vector<AreaLight> fit_area_lights(std::vector<GlowingTriangle> emitters) {
  if (emitters.empty()) return {};
  std::vector<Group> groups = {Group(emitters)};
  while (groups.size() < kMostLights) {
    const auto urgency = [&](const Group& group) {
      const bool may_split = !group.is_one_lamp || groups.size() < kMostLightsWithPieces;
      // Lamps come apart first: that moves light farthest.
      return may_split && group.misplaced > kTolerance * group.power
                 ? std::pair(!group.is_one_lamp, group.misplaced)
                 : std::pair(false, 0.0);
    };
    Group& worst = *std::ranges::max_element(groups, {}, urgency);
    if (urgency(worst).second == 0) break;
    if (const auto halves = split(worst)) {
      worst = halves->first;
      groups.push_back(halves->second);
    } else {
      worst.misplaced = 0;
    }
  }
  std::vector<AreaLight> lights;
  for (const Group& group : groups)
    if (largest(group.light.radiance) > 0) lights.push_back(group.light);
  return lights;
}

}  // namespace twinlight
