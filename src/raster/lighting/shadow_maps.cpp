#include "raster/lighting/shadow_maps.h"

#include <algorithm>

#include "raster/lighting/light_points.h"

namespace twinlight {
namespace {

// The texels that all other lights share, and likewise all suns of a batch of views.
constexpr size_t kTexelBudget = size_t(1) << 25, kSunTexelBudget = size_t(1) << 26;
constexpr size_t kKeysAtOnce = size_t(1) << 24;

// An area light is seen from several points, more as it looks larger. The maps of many points are coarser,
// which blurs the steps between them.
constexpr float kPointsPerRadian = 100;
constexpr int kMostPointsPerLight = 16, kMostPoints = 64;

// What stands on a vast ground, or in a vast room. Lamps are no part of it.
Box subject_of(const DeviceScene& scene) {
  const Scene& source = scene.source();
  const auto glows = [&](const Primitive& primitive) { return source.materials[primitive.material].glows(); };
  Box subject = Box::empty();
  for (size_t i = 0; i < source.objects.size(); ++i) {
    const Box& box = scene.object_boxes()[i];
    if (largest(box.size()) < largest(scene.bounds().size()) / 3 &&
        !std::ranges::all_of(source.meshes[source.objects[i].mesh].primitives, glows))
      subject = merge(subject, box);
  }
  return subject;
}

std::vector<std::vector<Beam>> beams_of_all(std::span<const AreaLight> lights, Vec3 subject) {
  const auto wanted = [&](const AreaLight& light) {
    return clamp_to(kPointsPerRadian * light.radius / length(light.center - subject), 1.0f,
                    float(kMostPointsPerLight));
  };
  float total = 0;
  for (const AreaLight& light : lights) total += wanted(light);
  std::vector<std::vector<Beam>> beams;
  for (const AreaLight& light : lights)
    beams.push_back(beams_of(light, round_to_int(wanted(light) * min_of(kMostPoints / total, 1.0f))));
  return beams;
}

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
  const Box subject = subject_of(scene);
  const auto area_beams = beams_of_all(area_lights, (subject.is_empty() ? scene.bounds() : subject).center());
  const int wanted_side = clamp_to(picture_side * 3 / 4, 512, 2048);

  std::vector<ShadowMap> maps;
  std::vector<ShadowSource> sources;
  std::vector<SourceRange> points_of_area_lights;
  const auto lay_out = [&](int side) {
    maps = {};
    sources = {};
    points_of_area_lights = {};
    sun_directions_ = {};
    for (const Light& light : scene.source().lights) {
      const Beam beam = {Vec3(light.position - scene.origin()), light.direction,
                         light.kind == LightKind::spot ? light.outer_angle : kPi, 0, light.range};
      sources.push_back(light.kind == LightKind::sun
                            ? ShadowSource{u32(sun_directions_.size())}
                            : add_beam_maps(beam, scene.bounds(), subject, side, maps));
      if (light.kind == LightKind::sun) sun_directions_.push_back(light.direction);
    }
    for (const std::vector<Beam>& beams : area_beams) {
      points_of_area_lights.push_back({u32(sources.size()), u32(beams.size())});
      const int own_side =
          min_of(side, beams.size() > 4 ? max_of(wanted_side / 3 / kTileSize * kTileSize, 256) : side);
      for (const Beam& beam : beams)
        sources.emplace_back(add_beam_maps(beam, scene.bounds(), subject, own_side, maps)).normal = beam.axis;
    }
  };
  lay_out(wanted_side);  // only to count the maps
  lay_out(side_within(kTexelBudget, maps.size(), wanted_side));
  sun_side_ =
      side_within(kSunTexelBudget, sun_directions_.size() * kMostSunMaps, clamp_to(picture_side, 1024, 4096));

  draw(maps, local_texels_);
  local_maps_ = Buffer<ShadowMap>(device, maps);
  sources_ = Buffer<ShadowSource>(device, sources);
  points_of_area_lights_ = Buffer<SourceRange>(device, points_of_area_lights);
}

size_t ShadowMaps::most_views() const {
  const size_t per_view = sun_directions_.size() * kMostSunMaps * sun_side_ * sun_side_;
  return per_view ? max_of<size_t>(kSunTexelBudget / per_view, 1) : kNone;
}

Shadows ShadowMaps::for_views(std::span<const View> views, int width, int height, const DrawStyle& style) {
  if (!sun_directions_.empty()) {
    device_.begin_stage("shadows");
    std::vector<ShadowMap> maps;
    std::vector<ShadowSource> suns;
    for (const std::vector<SeenPoint>& seen : glance(views, Vec2(width, height), style))
      for (const Vec3 direction : sun_directions_)
        suns.push_back(add_sun_maps(direction, seen, scene_.bounds(), sun_side_, maps));
    draw(maps, sun_texels_);
    sun_maps_.assign(device_, maps);
    suns_.assign(device_, suns);
  }
  return {local_maps_.data(), sources_.data(), points_of_area_lights_.data(),
          sun_maps_.data(),   suns_.data(),    u32(sun_directions_.size())};
}

// What each view sees, from a picture of one tile.
std::vector<std::vector<SeenPoint>> ShadowMaps::glance(std::span<const View> views, Vec2 picture_size,
                                                       const DrawStyle& style) {
  std::vector<Viewpoint> viewpoints;
  for (const View& view : views)
    viewpoints.push_back(Viewpoint::of(view.scaled(float(kTileSize) / picture_size), scene_.bounds()));
  const Canvas canvas = visibility_.make_canvas(viewpoints, kTileSize, kTileSize);
  const DrawStyle triangles_only = {.two_sided = style.two_sided};
  visibility_.draw_solid(canvas, triangles_only);
  visibility_.draw_see_through(canvas, triangles_only, {});
  std::vector<Key> keys(canvas.key_count());
  device_.copy(keys.data(), canvas.keys, keys.size());

  std::vector<std::vector<SeenPoint>> seen(views.size());
  for (int sheet = 0; sheet < canvas.sheet_count; ++sheet)
    for (int i = 0; i < kTileSize * kTileSize; ++i) {
      const int x = i % kTileSize, y = i / kTileSize;
      const Key key = keys[canvas.index(x, y, sheet)];
      if (key == kEmptyKey) continue;
      const Viewpoint& viewpoint = viewpoints[sheet];
      const PixelRay ray = viewpoint.ray_through(Vec2(x, y));
      const float depth = viewpoint.depth_at(nearness_in(key));
      const Vec2 size = viewpoint.pixel_size(depth);
      seen[sheet].push_back({ray.origin + ray.direction * depth, size.x + size.y});
    }
  return seen;
}

void ShadowMaps::draw(std::span<ShadowMap> maps, Buffer<float>& texels) {
  size_t total = 0;
  for (const ShadowMap& map : maps) total += size_t(map.side) * map.side;
  float* next = texels.reserve(device_, total);

  const DrawStyle style = {.two_sided = true};
  while (!maps.empty()) {
    const int side = maps[0].side;
    const size_t most =
        clamp_to<size_t>(kKeysAtOnce / Canvas::keys_per_sheet(side, side), 1, Canvas::kMostSheets);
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
