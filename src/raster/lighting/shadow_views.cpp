#include "raster/lighting/shadow_views.h"

namespace twinlight {
namespace {

// Up to this half-angle, one map is finer than the faces of a cube would be, or nearly so.
constexpr float kWidestSingleMap = 55 * kPi / 180;
// Each cascade ends this many times as deep as it starts, unless that would take too many.
constexpr float kCascadeRatio = 3;
// With the camera among the objects, the first cascade is sized for this share of the farthest depth.
constexpr float kNearestShare = 1.0f / 100;

// The narrower of the beam's own cone and the one around the scene.
Beam aimed(Beam beam, const Box& scene) {
  const Vec3 towards = scene.center() - beam.position;
  float widest = 0;
  for (int i = 0; i < 8; ++i) {
    const Vec3 corner = scene.corner(i) - beam.position;
    widest = max_of(widest, std::atan2(length(cross(corner, towards)), dot(corner, towards)));
  }
  if (length(towards) > 0 && widest < min_of(beam.half_angle, kWidestSingleMap))
    beam.axis = unit_at_any_scale(towards), beam.half_angle = max_of(widest, 1e-6f);
  return beam;
}

// `reach` is half of what the map must cover: a tangent, or a length if it is orthographic.
ShadowMap map_of(const Basis& axes, Vec3 eye, Vec2 reach, bool is_orthographic, const Box& scene, int side) {
  const Vec2 focal = (float(side) / 2 - ShadowMap::kMargin) / reach;
  const View view = {axes, eye, focal, Vec2(float(side - 1) / 2), 1.0f / focal, is_orthographic};
  return {Viewpoint::of(view, scene), nullptr, side, kInfinity};
}

Box seen_along(const Basis& axes, Vec3 origin, const Box& box) {
  Box seen = Box::empty();
  for (int i = 0; i < 8; ++i) seen = merge(seen, axes.to_local(box.corner(i) - origin));
  return seen;
}

}  // namespace

u32 map_count(const Beam& beam, const Box& scene) {
  const float half_angle = aimed(beam, scene).half_angle;
  return half_angle <= kWidestSingleMap ? 1 : half_angle <= kPi / 2 ? 5 : 6;
}

MapRange add_beam_maps(const Beam& given, const Box& scene, int side, std::vector<ShadowMap>& maps) {
  const MapRange range = {u32(maps.size()), map_count(given, scene)};
  const Beam beam = aimed(given, scene);
  const Basis first = Basis::around(beam.axis);
  const Vec3 faces[] = {first.z, first.x, -first.x, first.y, -first.y, -first.z};
  const Vec2 reach(range.count == 1 ? std::tan(beam.half_angle) : 1);
  for (u32 face = 0; face < range.count; ++face) {
    const Vec3 up = face == 3 || face == 4 ? first.z : first.y;
    ShadowMap& map = maps.emplace_back(
        map_of({cross(up, faces[face]), up, faces[face]}, beam.position, reach, false, scene, side));
    map.viewpoint.far = min_of(map.viewpoint.far, beam.range);
  }
  return range;
}

MapRange add_sun_maps(Vec3 direction, const View& view, Vec2 picture_size, std::span<const Box> objects,
                      const Box& scene, int side, std::vector<ShadowMap>& maps) {
  const Box depths = seen_along(view.axes, view.eye, scene);
  const float least = max_of(depths.low.z, 0.0f), most = max_of(depths.high.z, least + 1e-20f);
  float gap = kInfinity;
  for (const Box& box : objects) gap = min_of(gap, box.distance_to(view.eye));
  const float nearest = clamp_to(max_of(least, gap > 0 ? gap : most * kNearestShare), most * 1e-4f, most);
  const int count =
      view.is_orthographic
          ? 1
          : clamp_to(int(std::ceil(std::log(most / nearest) / std::log(kCascadeRatio))), 1, kMostCascades);

  const Basis axes = Basis::around(direction);
  const Box lit = seen_along(axes, scene.center(), scene);
  const float size = max_of(largest(lit.size()), 1e-20f);
  const MapRange range = {u32(maps.size()), u32(count)};
  float start = least;
  for (int cascade = 1; cascade <= count; ++cascade) {
    const float end = nearest * std::pow(most / nearest, float(cascade) / float(count));
    Box slice = Box::empty();
    for (int i = 0; i < 8; ++i) {
      const Vec3 corner = Box{{-1, -1, start}, {picture_size, end}}.corner(i);
      const PixelRay ray = view.ray_through(Vec2(corner));
      slice = merge(slice, axes.to_local(ray.origin + ray.direction * corner.z - scene.center()));
    }
    slice = overlap(slice, lit);
    const Vec3 eye = scene.center() + axes.to_world({Vec2(slice.center()), lit.low.z - size / 64});
    const Vec2 reach = glm::max(Vec2(slice.size()) / 2.0f, size * 1e-6f);
    // Texels stay nearly square, since the lift off a receiver follows their longer side.
    ShadowMap& map = maps.emplace_back(
        map_of(axes, eye, glm::max(reach, max_of(reach.x, reach.y) / 2), true, scene, side));
    if (cascade < count) map.last_depth = end;
    start = end;
  }
  return range;
}

}  // namespace twinlight
