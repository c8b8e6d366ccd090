#include "raster/lighting/shadow_views.h"

namespace twinlight {
namespace {

// Up to this half-angle, one map is finer than the faces of a cube would be, or nearly so.
constexpr float kWidestSingleMap = 55 * kPi / 180;
// A close-up must be this many times finer than the map after it.
constexpr float kLeastGain = 1.7f;
// Each of a sun's close-ups reaches at least this many times as far as the one before.
constexpr float kCascadeRatio = 3;

// The beam narrowed to a box, if that is narrower and one map can hold it.
Beam aimed(Beam beam, const Box& box) {
  const Vec3 towards = box.center() - beam.position;
  float widest = 0;
  for (int i = 0; i < 8; ++i) {
    const Vec3 corner = box.corner(i) - beam.position;
    widest = max_of(widest, std::atan2(length(cross(corner, towards)), dot(corner, towards)));
  }
  if (length(towards) > 0 && widest < min_of(beam.half_angle, kWidestSingleMap)) {
    beam.axis = unit_at_any_scale(towards);
    beam.half_angle = max_of(widest, 1e-6f);
  }
  return beam;
}

// `reach` is half of what the map must cover: a tangent, or a length if it is orthographic.
ShadowMap map_of(const Basis& axes, Vec3 eye, Vec2 reach, bool is_orthographic, const Box& scene, int side) {
  const Vec2 focal = (float(side) / 2 - ShadowMap::kMargin) / reach;
  const View view = {axes, eye, focal, Vec2(float(side - 1) / 2), 1.0f / focal, is_orthographic};
  return {Viewpoint::of(view, scene), nullptr, side};
}

}  // namespace

ShadowSource add_beam_maps(const Beam& given, const Box& scene, const Box& subject, int side,
                           std::vector<ShadowMap>& maps) {
  const auto add = [&](const Basis& axes, float reach) {
    Viewpoint& viewpoint =
        maps.emplace_back(map_of(axes, given.position, Vec2(reach), false, scene, side)).viewpoint;
    viewpoint.near = max_of(viewpoint.near, given.start);
    viewpoint.far = min_of(viewpoint.far, given.range);
  };
  const Beam beam = aimed(given, scene), close = subject.is_empty() ? beam : aimed(beam, subject);
  ShadowSource source = {u32(maps.size()), 0,
                         beam.half_angle <= kWidestSingleMap ? 1u
                         : beam.half_angle <= kPi / 2        ? 5u
                                                             : 6u};
  const float reach = source.faces == 1 ? std::tan(beam.half_angle) : 1;
  if (close.half_angle < std::atan(reach / kLeastGain)) {
    add(Basis::around(close.axis), std::tan(close.half_angle));
    ++source.close_ups;
  }

  const Basis first = Basis::around(beam.axis);
  const Vec3 faces[] = {first.z, first.x, -first.x, first.y, -first.y, -first.z};
  for (u32 face = 0; face < source.faces; ++face) {
    const Vec3 up = face == 3 || face == 4 ? first.z : first.y;
    add({cross(up, faces[face]), up, faces[face]}, reach);
  }
  return source;
}

ShadowSource add_sun_maps(Vec3 direction, std::span<const SeenPoint> seen, const Box& scene, int side,
                          std::vector<ShadowMap>& maps) {
  const Basis axes = Basis::around(direction);
  const auto from_sun = [&](Vec3 point) { return axes.to_local(point - scene.center()); };
  const auto width_of = [](const Box& box) { return max_of(box.size().x, box.size().y); };
  Box lit = Box::empty();
  for (int i = 0; i < 8; ++i) lit = merge(lit, from_sun(scene.corner(i)));
  const float size = max_of(largest(lit.size()), 1e-20f);
  const auto add = [&](const Box& part) {
    const Vec3 eye = scene.center() + axes.to_world({Vec2(part.center()), lit.low.z - size / 64});
    // Texels stay nearly square, since the lift off a receiver follows their longer side.
    const Vec2 reach = glm::max(Vec2(part.size()) / 2.0f, max_of(width_of(part) / 4, size * 1e-6f));
    maps.push_back(map_of(axes, eye, reach, true, scene, side));
  };

  float finest = kInfinity, coarsest = 0;
  for (const SeenPoint& point : seen) {
    finest = min_of(finest, point.spacing);
    coarsest = max_of(coarsest, point.spacing);
  }
  const float ratio = max_of(std::pow(coarsest / finest, 1.0f / kMostSunMaps), kCascadeRatio);
  ShadowSource source = {u32(maps.size()), 0, 1};
  for (float end = finest; end <= coarsest && source.close_ups + 1 < kMostSunMaps; ++source.close_ups) {
    end *= ratio;
    Box part = Box::empty();
    for (const SeenPoint& point : seen)
      if (const Vec3 at = from_sun(point.position); point.spacing <= end)
        part = merge(part, Box{at - point.spacing, at + point.spacing});
    part = overlap(part, lit);
    if (width_of(part) * kLeastGain > width_of(lit)) break;
    add(part);
  }
  add(lit);
  return source;
}

}  // namespace twinlight
