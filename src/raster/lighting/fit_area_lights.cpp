// Starts with one polygon for all emitters, and keeps splitting the group whose polygon misplaces most power.
#include "raster/lighting/fit_area_lights.h"

#include <algorithm>
#include <span>

#include "core/color.h"

namespace twinlight {
namespace {

// Splitting stops when this share of all power is misplaced.
constexpr double kTolerance = 0.03;

double power_of(const Emitter& emitter) { return double(luminance(emitter.radiance)) * emitter.area; }
DVec3 center_of(const Emitter& e) {
  return (DVec3(e.triangle.v[0]) + DVec3(e.triangle.v[1]) + DVec3(e.triangle.v[2])) / 3.0;
}
DVec3 normal_of(const Emitter& emitter) { return emitter.normal; }

float area_of(const AreaLight& light) {
  float area = 0;
  for (int i = 2; i < light.corner_count; ++i)
    area +=
        dot(Triangle{{light.corners[0], light.corners[i - 1], light.corners[i]}}.normal(), light.normal) / 2;
  return area;
}

template <class Value>
DVec3 mean_of(std::span<const Emitter> emitters, Value value_of) {
  DVec4 sum(0);
  for (const Emitter& emitter : emitters) sum += DVec4(value_of(emitter), 1) * power_of(emitter);
  return DVec3(sum) / sum.w;
}

struct Group {
  std::span<Emitter> emitters;
  AreaLight light = {};
  double power = 0, misplaced = 0;

  explicit Group(std::span<Emitter> members) : emitters(members) {
    const DVec3 mean_normal = mean_of(emitters, normal_of);
    const double flatness = glm::length(mean_normal);
    light.normal = flatness > 1e-3 ? Vec3(mean_normal / flatness) : emitters[0].normal;
    const float size = outline(mean_of(emitters, center_of));

    DVec3 colored_power(0), squares(0);
    for (const Emitter& emitter : emitters) {
      power += power_of(emitter);
      colored_power += DVec3(emitter.radiance) * double(emitter.area);
      squares += DVec3(emitter.radiance) * DVec3(emitter.radiance) * double(emitter.area);
    }
    const double area = area_of(light);
    if (area > 0) light.radiance = colored_power / area;
    // 1 if the light is spread evenly over the polygon and has one colour; less for holes and hot spots.
    const double evenness = glm::dot(colored_power, colored_power) / glm::dot(squares, DVec3(1)) / area;
    const double fit = flatness * min_of(evenness, 1.0) * max_of(1.0 - light.thickness / size, 0.0);
    misplaced = area > 0 ? power * (1 - fit) : power;
  }

  // The corners are those farthest out in evenly spread directions. Returns the polygon's length.
  float outline(Vec3 center) {
    const auto for_each_corner = [&](auto visit) {
      for (const Emitter& emitter : emitters)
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
size_t part_by(std::span<Emitter> emitters, Value value_of) {
  const DVec3 mean = mean_of(emitters, value_of);
  const int axis =
      largest_axis(mean_of(emitters, [&](const Emitter& e) { return glm::abs(value_of(e) - mean); }));
  const auto is_below = [&](const Emitter& emitter) { return value_of(emitter)[axis] < mean[axis]; };
  return std::ranges::stable_partition(emitters, is_below).begin() - emitters.begin();
}

// By where they are or by where they face, whichever fits better. Nothing if neither parts them.
std::optional<std::pair<Group, Group>> split(std::span<Emitter> emitters) {
  std::optional<std::pair<Group, Group>> best;
  std::vector<Emitter> best_order;
  for (const auto value_of : {center_of, normal_of}) {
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

std::vector<AreaLight> fit_area_lights(std::vector<Emitter> emitters) {
  if (emitters.empty()) return {};
  std::vector<Group> groups = {Group(emitters)};
  const double tolerance = kTolerance * groups[0].power;
  while (groups.size() < kMostAreaLights) {
    double misplaced = 0;
    for (const Group& group : groups) misplaced += group.misplaced;
    Group& worst = *std::ranges::max_element(groups, {}, &Group::misplaced);
    // A dim panel beside a bright one still deserves its own shape.
    if (misplaced <= tolerance && worst.misplaced <= kTolerance * worst.power) break;
    if (const auto halves = split(worst.emitters)) {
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

float power_of(const AreaLight& light) { return luminance(light.radiance) * area_of(light); }

std::vector<Vec3> points_on(const AreaLight& light, int count) {
  // A lattice over the rectangle around the polygon that lies along its longest edge.
  const std::span corners(light.corners, light.corner_count);
  const auto edge_after = [&](const Vec3& corner) {
    return (&corner == &corners.back() ? corners[0] : (&corner)[1]) - corner;
  };
  const Vec3 along = unit_at_any_scale(edge_after(
      *std::ranges::max_element(corners, {}, [&](const Vec3& c) { return length(edge_after(c)); })));
  const Basis frame = {along, cross(light.normal, along), light.normal};
  Box rectangle = Box::empty();
  for (const Vec3 corner : corners) rectangle = merge(rectangle, frame.to_local(corner - corners[0]));
  const Vec3 size = rectangle.size(), lift = light.normal * (light.thickness + 1e-3f * largest(size));

  const int tries = round_to_int(float(count) * size.x * size.y / area_of(light));
  std::vector<Vec3> points;
  for (int i = 0; i < tries && count > 1; ++i) {
    const float from_middle = float(i) - float(tries - 1) / 2;
    const Vec3 share(0.5f + from_middle / float(tries), glm::fract(0.5f + from_middle * 0.618034f), 0);
    const Vec3 point = corners[0] + frame.to_world(rectangle.low + size * share);
    const auto is_inside = [&](const Vec3& corner) {
      return dot(cross(edge_after(corner), point - corner), light.normal) >= 0;
    };
    if (std::ranges::all_of(corners, is_inside)) points.push_back(point + lift);
  }
  if (points.empty()) points.push_back(corners[0] + frame.to_world(rectangle.center()) + lift);
  return points;
}

}  // namespace twinlight
