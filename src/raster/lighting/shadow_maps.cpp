#include "raster/lighting/shadow_maps.h"

#include "raster/lighting/fit_area_lights.h"
#include "raster/lighting/shadow_views.h"

namespace twinlight {
namespace {

// The texels that all punctual lights share, and likewise all suns of a batch of views.
constexpr size_t kTexelBudget = size_t(1) << 25, kSunTexelBudget = size_t(1) << 26;
constexpr size_t kKeysAtOnce = size_t(1) << 24;

// An area light is seen from several points. Their maps are coarse, which blurs the steps between them.
constexpr int kAreaPoints = 32, kMostPointsPerLight = 16, kAreaMapSide = 256;

int side_within(size_t budget, size_t maps, int wanted) {
  return clamp_to(int(std::sqrt(double(budget) / double(max_of<size_t>(maps, 1)))) / 16 * 16, 32,
                  round_up(wanted, kTileSize));
}

struct KeepNearness {
  Canvas canvas;
  float* texels;

  TL_INLINE void operator()(int x, int y, int sheet) const {
    texels[(size_t(sheet) * canvas.height + y) * canvas.width + x] =
        nearness_in(canvas.keys[canvas.index(x, y, sheet)]);
  }
};

}  // namespace

ShadowMaps::ShadowMaps(Device& device, const DeviceScene& scene, Visibility& visibility,
                       std::span<const AreaLight> area_lights, int picture_side)
    : device_(device), scene_(scene), visibility_(visibility), picture_side_(picture_side) {
  const auto beam_of = [&](const Light& light) {
    return Beam{Vec3(light.position - scene.origin()), light.direction,
                light.kind == LightKind::spot ? light.outer_angle : kPi, light.range};
  };
  size_t map_total = 0;
  for (const Light& light : scene.source().lights)
    if (light.kind != LightKind::sun) map_total += map_count(beam_of(light), scene.bounds());
  const int side = side_within(kTexelBudget, map_total, clamp_to(picture_side * 3 / 4, 512, 2048));

  std::vector<ShadowMap> maps;
  std::vector<MapRange> sources, points_of_area_lights;
  for (const Light& light : scene.source().lights) {
    sources.push_back(light.kind == LightKind::sun
                          ? MapRange{u32(sun_directions_.size()), 0}
                          : add_beam_maps(beam_of(light), scene.bounds(), side, maps));
    if (light.kind == LightKind::sun) sun_directions_.push_back(light.direction);
  }
  sun_side_ = side_within(kSunTexelBudget, sun_directions_.size() * kMostCascades,
                          clamp_to(picture_side, 1024, 4096));

  float power = 0;
  for (const AreaLight& light : area_lights) power += power_of(light);
  for (const AreaLight& light : area_lights) {
    const int wanted = min_of(round_to_int(kAreaPoints * power_of(light) / power), kMostPointsPerLight);
    const std::vector<Vec3> points = points_on(light, max_of(wanted, 1));
    points_of_area_lights.push_back({u32(sources.size()), u32(points.size())});
    for (const Vec3 point : points)
      sources.push_back(
          add_beam_maps({point, light.normal, kPi / 2, kInfinity}, scene.bounds(), kAreaMapSide, maps));
  }

  draw(maps, local_texels_);
  local_maps_ = Buffer<ShadowMap>(device, maps);
  sources_ = Buffer<MapRange>(device, sources);
  points_of_area_lights_ = Buffer<MapRange>(device, points_of_area_lights);
}

size_t ShadowMaps::most_views() const {
  const size_t per_view = sun_directions_.size() * kMostCascades * sun_side_ * sun_side_;
  return per_view ? max_of<size_t>(kSunTexelBudget / per_view, 1) : kNone;
}

Shadows ShadowMaps::for_views(std::span<const View> views, int width, int height) {
  if (!sun_directions_.empty()) {
    device_.begin_stage("shadows");
    std::vector<ShadowMap> maps;
    std::vector<MapRange> cascades;
    for (const View& view : views)
      for (const Vec3 direction : sun_directions_)
        cascades.push_back(add_sun_maps(direction, view, Vec2(width, height), scene_.object_boxes(),
                                        scene_.bounds(), sun_side_, maps));
    draw(maps, sun_texels_);
    sun_maps_.assign(device_, maps);
    cascades_.assign(device_, cascades);
  }
  return {local_maps_.data(), sources_.data(),  points_of_area_lights_.data(),
          sun_maps_.data(),   cascades_.data(), u32(sun_directions_.size())};
}

void ShadowMaps::draw(std::span<ShadowMap> maps, Buffer<float>& texels) {
  size_t total = 0;
  for (const ShadowMap& map : maps) total += size_t(map.side) * map.side;
  float* next = texels.reserve(device_, total);

  const DrawStyle style = {.two_sided = true};
  while (!maps.empty()) {
    const int side = maps[0].side;
    const size_t most =
        clamp_to<size_t>(kKeysAtOnce / Canvas::keys_per_sheet(side, side), 1, Visibility::kMostSheets);
    float* first = next;
    std::vector<Viewpoint> viewpoints;
    for (; !maps.empty() && maps[0].side == side && viewpoints.size() < most; maps = maps.subspan(1)) {
      viewpoints.push_back(maps[0].viewpoint);
      maps[0].nearness = std::exchange(next, next + size_t(side) * side);
    }
    const Canvas canvas = visibility_.make_canvas(viewpoints, side, side);
    visibility_.draw_solid(canvas, style);
    visibility_.draw_see_through(canvas, style, {FragmentTest::Kind::casts_shadow});
    device_.for_each_pixel(side, side, canvas.sheet_count, KeepNearness{canvas, first});
  }
}

}  // namespace twinlight
