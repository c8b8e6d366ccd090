#include "raster/rasterizer.h"

#include "core/stopwatch.h"
#include "raster/lighting/fit_area_lights.h"
#include "raster/resolve/sample_pattern.h"

namespace twinlight {
namespace {

// With layers, a sample takes this many times the memory of its key.
constexpr size_t kCostOfLayers = 8;
// A CPU is faster on a batch of views that stays in its caches.
constexpr size_t kKeysPerCpuBatch = size_t(1) << 21;

DrawStyle style_of(const FrameRequest& request) {
  return {request.two_sided, {request.point_size, request.line_width}, request.limits.queued_triangles};
}

struct IdOnCanvas {
  Canvas canvas;

  TL_INLINE u32 operator()(int x, int y, int sheet) const {
    return id_in(canvas.keys[canvas.index(x, y, sheet)]);
  }
};

// A canvas has some of the samples of each of its views.
struct CopyIds {
  IdOnCanvas id_at;
  u32* ids;  // of its first pixel's first sample
  int own_samples;
  size_t all_samples, pixels_per_view;

  TL_INLINE void operator()(int x, int y, int view) const {
    u32* of_pixel = ids + (view * pixels_per_view + size_t(y) * id_at.canvas.width + x) * all_samples;
    for (int sample = 0; sample < own_samples; ++sample)
      of_pixel[sample] = id_at(x, y, view * own_samples + sample);
  }
};

}  // namespace

Rasterizer::PlacedLights::PlacedLights(Device& device, const DeviceScene& scene,
                                       const GridBuffer& blurred_environment) {
  const auto to_world_of = [&](u32 object) { return scene.to_world(object); };
  area_lights = fit_area_lights(find_emitters(scene.source(), to_world_of, scene.origin(), scene.bounds()));
  area_lights_on_device = Buffer<AreaLight>(device, area_lights);
  lighting = {{blurred_environment.grid(), scene.view().environment},
              scene.view().lights,
              build_light_grid(device, scene, light_masks),
              area_lights_on_device.data(),
              u32(area_lights.size())};
}

void Rasterizer::note(const SceneChanges& changes) {
  shadow_maps_.reset();
  lights_.reset();
  if (changes.shapes) {
    visibility_.reset();
    bent_meshes_.clear();
  }
  if (visibility_) bent_meshes_.insert(changes.bent_meshes.begin(), changes.bent_meshes.end());
  if (visibility_ && changes.textures) visibility_->note_new_textures();
  if (changes.textures) textures_.reset();
  if (changes.environment) blurred_environment_.reset();
}

void Rasterizer::prepare(const FrameRequest& request) {
  if (!visibility_) visibility_.emplace(device_, scene_);
  for (const u32 mesh : bent_meshes_) visibility_->refit(mesh);
  bent_meshes_.clear();
  if (request.mode != Mode::raster || !request.is_shaded()) return;
  if (!textures_) textures_.emplace(device_, scene_.textures());
  if (!blurred_environment_) blurred_environment_ = blur_environment(device_, scene_.view().environment);
  if (!lights_) lights_.emplace(device_, scene_, *blurred_environment_);

  const int side = max_of(request.width, request.height);
  if (request.shadows && lights_->lighting.has_lights() &&
      (!shadow_maps_ || shadow_maps_->picture_side() != side))
    shadow_maps_.emplace(device_, scene_, *visibility_, lights_->area_lights, side);
}

// A pattern cannot be cut short, so with a time limit one group is timed, and a pattern that fits is taken.
u32 Rasterizer::render(std::span<const View> views, const FrameRequest& request, const Film& film,
                       const Progress& progress) {
  FrameRequest taken = request;
  if (request.time_limit_seconds < kInfinity && request.samples > kGroupSamples) {
    const Stopwatch clock;
    taken.samples = kGroupSamples;
    render_all(views, taken, film, {});
    device_.synchronize();
    const double groups = 1000 * request.time_limit_seconds / clock.milliseconds() - 1;
    if (groups < 2) return taken.samples;
    taken.samples = u32(min_of<double>(std::floor(groups) * kGroupSamples, request.samples));
  }
  return render_all(views, taken, film, progress) ? taken.samples : 0;
}

// Rows are split the same way whatever the device, samples and passes, since that decides how edges round.
Rasterizer::Split Rasterizer::split_of(const FrameRequest& request, size_t sheets) const {
  const size_t budget = request.limits.samples_in_flight;
  const size_t row_keys = Canvas::keys_per_sheet(request.width, 1) / kTileSize;
  const size_t sample_cost = visibility_->has_see_through() ? kCostOfLayers : 1;
  const size_t tile_rows = budget / (row_keys * kGroupSamples * sample_cost) / kTileSize;
  const size_t view_keys = Canvas::keys_per_sheet(request.width, request.height) * sheets;
  const size_t views =
      (Device::kIsGpu ? budget : min_of(budget, kKeysPerCpuBatch)) / (view_keys * sample_cost);
  return {clamp_to<size_t>(views, 1, Canvas::kMostSheets / sheets),
          int(clamp_to<size_t>(tile_rows, 1, kMaxImageSide)) * kTileSize};
}

void Rasterizer::find_ids(std::span<const View> views, const FrameRequest& request, const Film& film,
                          FilmRegion whole, std::span<const Vec2> offsets, u32* ids) {
  const Frame frame = {views, request, film, style_of(request)};
  const auto [batch, rows] = split_of(request, min_of<size_t>(offsets.size(), kGroupSamples));
  for (int view = 0; view < whole.view_count; view += int(batch))
    for (int row = 0; row < whole.row_count; row += rows)
      for (size_t sample = 0; sample < offsets.size(); sample += kGroupSamples) {
        const FilmRegion region = {whole.first_view + view, min_of(int(batch), whole.view_count - view),
                                   whole.first_row + row, min_of(rows, whole.row_count - row)};
        const auto group = offsets.subspan(sample, min_of<size_t>(kGroupSamples, offsets.size() - sample));
        const Canvas canvas = draw(frame, region, group);
        if (visibility_->has_see_through()) visibility_->draw_see_through(canvas, frame.style, {});
        device_.for_each_pixel(film.width, region.row_count, region.view_count,
                               CopyIds{{canvas},
                                       ids + film.pixel(0, row, view) * offsets.size() + sample,
                                       int(group.size()),
                                       offsets.size(),
                                       film.pixel(0, 0, 1)});
      }
}

bool Rasterizer::render_all(std::span<const View> views, const FrameRequest& request, const Film& film,
                            const Progress& progress) {
  if (request.is_shaded() && pattern_.size() != request.samples) pattern_ = sample_pattern(request.samples);
  const Frame frame = {views, request, film, style_of(request),
                       film.wants_centers() ? views_.assign(device_, views) : nullptr};
  const bool has_shadows = request.shadows && film.wants_color() && shadow_maps_;

  const auto [batch_limit, rows] =
      split_of(request, request.is_shaded() ? min_of<u32>(request.samples, kGroupSamples) : 1);
  const size_t batch = has_shadows ? min_of<size_t>(batch_limit, shadow_maps_->most_views()) : batch_limit;

  const double total = double(views.size()) * film.height * request.samples;
  double done = 0;
  for (size_t first = 0; first < views.size(); first += batch) {
    const std::span<const View> own = views.subspan(first, min_of(batch, views.size() - first));
    const Shadows shadows =
        has_shadows ? shadow_maps_->for_views(own, film.width, film.height, frame.style) : Shadows();
    for (int row = 0; row < film.height; row += rows) {
      const FilmRegion region = {int(first), int(own.size()), row, min_of(rows, film.height - row)};
      const auto goes_on = [&](size_t samples) {
        if (!progress) return true;
        done += double(samples) * region.view_count * region.row_count;
        if (done < total) device_.synchronize();
        return progress(done / total) || !request.step || done == total;
      };
      if (!render_region(frame, region, shadows, goes_on)) return false;
    }
  }
  return true;
}

bool Rasterizer::render_region(const Frame& frame, FilmRegion region, const Shadows& shadows,
                               const std::function<bool(size_t)>& goes_on_after) {
  const FrameRequest& request = frame.request;
  std::optional<Canvas> centers;
  if (request.is_shaded()) {
    const size_t groups = divide_up<size_t>(pattern_.size(), kGroupSamples);
    ResolveJob job = {{scene_.view(), textures_->sampler(), lights_->lighting, 1 / std::sqrt(float(groups)),
                       request.wireframe_width, frame.film.wants_color()}};
    job.shader.lighting.shadows = shadows;
    job.film = frame.film;
    job.region = region;
    job.sample_weight = 1 / float(pattern_.size());
    if (groups > 1 || visibility_->has_see_through())
      job.sums = sums_.reserve(device_, size_t(request.width) * region.row_count * region.view_count);

    for (size_t group = 0; group < groups; ++group) {
      const size_t first = group * kGroupSamples;
      const auto offsets =
          std::span(pattern_).subspan(first, min_of<size_t>(kGroupSamples, pattern_.size() - first));
      job.canvas = draw(frame, region, offsets);
      job.host_viewpoints = viewpoints_.data();
      job.sample_count = int(offsets.size());
      job.is_first_group = group == 0;
      job.is_last_group = group + 1 == groups;
      for (int i = 0; i < job.sample_count; ++i) job.offsets[i] = offsets[i] - offsets[0];
      shade(frame, job);
      if (!goes_on_after(offsets.size())) return false;
    }
    if (pattern_.size() == 1) centers = job.canvas;
  }

  const Vec2 center(0);
  if (frame.film.wants_centers())
    write_centers(frame, region, centers ? *centers : draw(frame, region, {&center, 1}));
  return request.is_shaded() || goes_on_after(request.samples);
}

Canvas Rasterizer::draw(const Frame& frame, FilmRegion region, std::span<const Vec2> offsets) {
  device_.begin_stage("cameras");
  viewpoints_.clear();
  for (const View& view : frame.views.subspan(region.first_view, region.view_count)) {
    const Viewpoint whole = Viewpoint::of(view, scene_.bounds());
    for (const Vec2 offset : offsets)
      viewpoints_.emplace_back(whole).center -= offset + Vec2(0, region.first_row);
  }
  const Canvas canvas = visibility_->make_canvas(viewpoints_, frame.film.width, region.row_count);
  device_.begin_stage("visibility");
  visibility_->draw_solid(canvas, frame.style);
  return canvas;
}

void Rasterizer::shade(const Frame& frame, ResolveJob job) {
  if (!visibility_->has_see_through()) {
    device_.begin_stage("shading");
    resolve(device_, job);
    return;
  }
  const size_t keys = job.canvas.key_count();
  if (layer_keys_.size() < keys * Layers::kCount) {
    layer_keys_.reserve(device_, keys * Layers::kCount);
    layer_keys_.fill_bytes(0);
  }
  job.layers = {layer_keys_.data(), ceilings_.reserve(device_, keys)};
  job.passages = passages_.reserve(device_, keys);
  job.needs_round = needs_round_.reserve(device_, 1);
  do {
    device_.begin_stage("layers");
    needs_round_.fill_bytes(0);
    visibility_->draw_see_through(job.canvas, frame.style, {FragmentTest::Kind::layers, job.layers});
    device_.begin_stage("shading");
    resolve(device_, job);
    job.layers.is_first_round = false;
  } while (device_.read(job.needs_round));
}

void Rasterizer::write_centers(const Frame& frame, FilmRegion region, const Canvas& canvas) {
  if (visibility_->has_see_through()) {
    device_.begin_stage("layers");
    visibility_->draw_see_through(canvas, frame.style, {});
  }
  device_.begin_stage("passes");
  write_center_passes(device_, scene_.view(), frame.views_on_device, frame.film, region, IdOnCanvas{canvas});
}

}  // namespace twinlight
