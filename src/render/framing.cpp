#include "render/framing.h"

#include <algorithm>

#include "core/error.h"
#include "scene/inspect.h"

namespace twinlight {
namespace {

constexpr double kAzimuth = 35 * kRadiansPerDegree, kElevation = 20 * kRadiansPerDegree;
constexpr double kFill = 0.88;      // of the picture, along the side that is tighter
constexpr double kClearance = 0.1;  // between the eye and the bounds, in their radii

// Whichever way is up, +X stays to the right: the front is +Z where +Y is up, and -Y where +Z is.
DVec3 towards_eye(DVec3 up) {
  const DMat4 from_above = look_at(up, DVec3(0), up);
  const DVec3 right(from_above[0]), front(-from_above[1]), top(from_above[2]);
  return std::cos(kElevation) * (std::sin(kAzimuth) * right + std::cos(kAzimuth) * front) +
         std::sin(kElevation) * top;
}

// If a view from `back` would meet nothing but hidden backs, its mirror image on their other side.
DVec3 on_visible_side(const Scene& scene, DVec3 back) {
  DVec3 facing(0);
  for (const Object& object : scene.objects) {
    const DMat3 linear(object.to_world);
    const double winding = glm::determinant(linear) < 0 ? -1 : 1;
    for (const Primitive& primitive : scene.meshes[object.mesh].primitives) {
      if (primitive.topology != Topology::triangles || scene.materials[primitive.material].double_sided)
        return back;
      const auto corner = [&](size_t i) {
        return linear *
               DVec3(scene.positions[primitive.first_position + scene.indices[primitive.first_index + i]]);
      };
      for (size_t i = 0; i < size_t(3) * primitive.element_count; i += 3) {
        const DVec3 normal = winding * glm::cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i));
        if (glm::dot(normal, back) > 0) return back;
        facing += normal;
      }
    }
  }
  return glm::length(facing) > 0 ? glm::reflect(back, glm::normalize(facing)) : back;
}

// The scene between two opposite sides of the view's pyramid. With x across the picture and z towards the
// eye, both from the pivot, an eye at (centre, distance) sees a point if |x - centre| <= slope * (distance -
// z).
class Wedge {
 public:
  Wedge(const Scene& scene, DVec3 pivot, DVec3 across, DVec3 back, double slope) : slope_(slope) {
    const DMat3 rows = glm::transpose(DMat3(across + slope * back, across - slope * back, across));
    DMat4 measure(rows);
    measure[3] = DVec4(-(rows * pivot), 1);
    const Bounds extents = world_bounds(scene, measure);
    if (extents.is_empty()) return;
    sides_ = {extents.low.y, extents.high.x};
    outline_ = {extents.low.z, extents.high.z};
  }

  double distance_from_anywhere() const { return half_width(sides_) / slope_; }
  double distance_facing_pivot() const { return std::max(-sides_.x, sides_.y) / slope_; }

  // From further away than needed, a narrower wedge touches the scene. It lies between this one and the
  // outline.
  double centre_from(double distance) const {
    const double spare = std::max(slope_ * distance - half_width(sides_), 0.0), width = half_width(outline_);
    const DVec2 touching = width > 0 ? glm::mix(outline_, sides_, width / (width + spare)) : outline_;
    return (touching.x + touching.y) / 2;
  }

 private:
  static double half_width(DVec2 interval) { return (interval.y - interval.x) / 2; }

  double slope_;
  DVec2 sides_ = {0, 0};    // where the two sides that touch the scene cross z = 0
  DVec2 outline_ = {0, 0};  // the range of x
};

// The least distance from the pivot at which the eye is in front of everything.
double clear_distance(const Bounds& bounds, DVec3 pivot, DVec3 back) {
  if (bounds.is_empty()) return 1;
  const DVec3 half = (bounds.high - bounds.low) / 2.0;
  const double radius = glm::length(half);
  const double nearest = glm::dot(bounds.center() - pivot, back) + glm::dot(half, glm::abs(back));
  return std::max(nearest, 0.0) + (radius > 0 ? kClearance * radius : 1);
}

DVec3 middle_of(const Bounds& bounds) { return bounds.is_empty() ? DVec3(0) : bounds.center(); }

}  // namespace

DVec3 middle_of(const Scene& scene) { return middle_of(world_bounds(scene)); }

DMat4 three_quarter_view(const Scene& scene, const Projection& projection, Size size, DVec3 up,
                         const std::optional<DVec3>& target) {
  if (up == DVec3(0)) throw UsageError("the up vector is zero");
  DMat4 to_world = look_at(on_visible_side(scene, towards_eye(up)), DVec3(0), up);
  const DVec3 right(to_world[0]), top(to_world[1]), back(to_world[2]);
  const Bounds bounds = world_bounds(scene);
  const DVec3 pivot = target.value_or(middle_of(bounds));

  // The slopes of the ray through the picture's centre, and from there to the margins.
  const bool is_perspective = !std::holds_alternative<Orthographic>(projection);
  const Intrinsics lens = intrinsics_of(projection, size.width, size.height);
  const DVec2 per_pixel = double(is_perspective) / DVec2(lens.fx, lens.fy);
  const DVec2 shift = per_pixel * DVec2((size.width - 1) / 2.0 - lens.cx, lens.cy - (size.height - 1) / 2.0);
  const DVec2 slope = per_pixel * DVec2(size.width, size.height) * (kFill / 2);
  const Wedge horizontal(scene, pivot, right + shift.x * back, back, slope.x);
  const Wedge vertical(scene, pivot, top + shift.y * back, back, slope.y);

  double distance = clear_distance(bounds, pivot, back);
  if (is_perspective)
    for (const Wedge& wedge : {horizontal, vertical})
      distance = std::max(distance, target ? wedge.distance_facing_pivot() : wedge.distance_from_anywhere());
  const DVec2 centre =
      target ? DVec2(0) : DVec2(horizontal.centre_from(distance), vertical.centre_from(distance));
  const DVec2 aside = centre - shift * distance;
  to_world[3] = DVec4(pivot + aside.x * right + aside.y * top + distance * back, 1);
  return to_world;
}

}  // namespace twinlight
