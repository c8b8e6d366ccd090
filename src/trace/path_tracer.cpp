#include "trace/path_tracer.h"

#include "core/error.h"
#include "core/stopwatch.h"
#include "post/denoise/denoiser.h"
#include "post/film_parts.h"
#include "trace/center_rays.h"
#include "trace/given_rays.h"
#include "trace/lights/environment_tables.h"
#include "trace/wave_runner.h"

namespace twinlight {
namespace {

// Only for choosing a tree, so a factor of two does no harm.
double expected_rays(const FrameRequest& request, size_t view_count) {
  constexpr double kRaysPerSecond = Device::kIsGpu ? 2e9 : 2e7;
  const double pixels = double(request.width) * request.height * double(view_count);
  if (!request.is_shaded()) return pixels;
  const double rays_per_path = 2 * (min_of(request.bounces, 3u) + 1);
  return min_of(pixels * request.samples * rays_per_path, request.time_limit_seconds * kRaysPerSecond);
}

// A time limit or a step promises all pixels the same samples, so they must all advance together.
size_t most_pixels_together(const FrameRequest& request) {
  return request.time_limit_seconds < kInfinity || request.step ? SIZE_MAX : request.limits.pixels_in_flight;
}

// With only the colour passes that are denoised, or only the others.
Film part_of(Film film, const FrameRequest& request, bool denoised) {
  if (request.is_denoised(Pass::display) != denoised) film.display = nullptr;
  if (request.is_denoised(Pass::color) != denoised) film.color = nullptr;
  return film;
}

PathTracer::Result trace_region(Device& device, const PathContext& context, FirstHits* first_hits,
                                const FilmRegion& whole, const FrameRequest& request, const Stopwatch& clock,
                                const Progress& progress, PathTracer::Means& kept) {
  const Film& film = context.film;
  const std::vector<FilmPart> parts =
      split_film(whole, film, most_pixels_together(request), request.is_denoised() ? Denoiser::kReach : 0);
  size_t largest_part = 0, all_parts = 0;
  for (const FilmPart& part : parts) {
    largest_part = max_of(largest_part, film.pixel_count(part.padded));
    all_parts += film.pixel_count(part.padded);
  }

  WaveRunner runner(device, context, largest_part, request, first_hits);
  Rounds rounds(device, runner, request, all_parts, clock, progress);
  const bool keeps_means = request.is_denoised() || (film.wants_color() && rounds.are_several(largest_part));
  const size_t color_count = keeps_means ? largest_part : 0,
               guide_count = request.is_denoised() ? largest_part : 0;
  if (!request.step || request.step->first == 0) {
    kept = {};
    kept = {Buffer<Gathered>(device, color_count), Buffer<PixelGuide>(device, guide_count)};
  } else if (kept.colors.size() != color_count || kept.guides.size() != guide_count)
    throw UsageError("a step must follow one of the same frame");
  Denoiser denoiser(device, request.limits.pixels_in_flight / 2);
  SampleCounts counts = {request.samples, 0};
  for (const FilmPart& part : parts) {
    device.begin_stage(Device::kIsGpu ? "camera rays" : "paths");
    const FilmMeans means = {part_of(film, request, false), part.padded, kept.colors.data(),
                             kept.guides.data()};
    const SampleCounts taken = rounds.sample(means);
    if (request.step && rounds.is_stopped()) return {runner.ray_count(), {0, 0}};
    if (request.is_denoised()) denoiser.run(means, taken.fewest, part.own, part_of(film, request, true));
    counts = {min_of(counts.fewest, taken.fewest), max_of(counts.most, taken.most)};
  }
  if (!request.step) kept = {};
  if (progress) progress(1);
  return {runner.ray_count(), counts};
}

}  // namespace

void PathTracer::prepare(const FrameRequest& request, size_t view_count) {
  if (request.mode == Mode::hybrid && !request.is_shaded()) return;
  tree_.prepare(device_, scene_, expected_rays(request, view_count), request.limits.copied_triangles);
  if (!request.is_shaded()) return;
  if (!environment_)
    environment_ = tabulate_environment(device_, scene_.view().environment, environment_arrays_);
  if (!(lights_ && lights_->suits(request.two_sided)))
    lights_.emplace(device_, scene_, *environment_, request.two_sided);
}

void PathTracer::note(const SceneChanges& changes) {
  lights_.reset();
  if (changes.shapes || !changes.bent_meshes.empty()) tree_ = {};
  for (const ObjectMove& move : changes.moves) tree_.note_move(move.object);
  if (changes.environment) {
    environment_.reset();
    environment_arrays_ = Workspace(device_);
  }
}

void PathTracer::cast(const RayRequest& request) {
  tree_.prepare(device_, scene_, request.count, WorkLimits().copied_triangles);
  trace_given_rays(device_, scene_.view(), tree_.view(), request);
}

PathTracer::Result PathTracer::render(std::span<const View> views, const FrameRequest& request,
                                      const Film& film, const Progress& progress, Rasterizer* rasterizer) {
  const bool may_part = scene_.has_strokes() && most_pixels_together(request) < SIZE_MAX;
  const size_t most = may_part ? most_overlaid_views(request) : views.size();
  if (views.size() <= most) return render_together(views, request, film, progress, rasterizer);
  Result all = {0, {request.samples, 0}};
  for (size_t first = 0; first < views.size(); first += most) {
    const size_t count = min_of(most, views.size() - first);
    const Progress part = [&](double share) {
      return progress((double(first) + share * double(count)) / double(views.size()));
    };
    const auto [rays, samples] =
        render_together(views.subspan(first, count), request, film.from_view(int(first)),
                        progress ? part : nullptr, rasterizer);
    all = {all.rays + rays,
           {min_of(all.samples.fewest, samples.fewest), max_of(all.samples.most, samples.most)}};
  }
  return all;
}

PathTracer::Result PathTracer::render_together(std::span<const View> views, const FrameRequest& request,
                                               const Film& film, const Progress& progress,
                                               Rasterizer* rasterizer) {
  const Stopwatch clock;
  const u64 pixel_count = u64(film.width) * film.height * views.size();
  Result result = {0, {request.samples, request.samples}};
  if (pixel_count == 0) return result;

  const Buffer<View> device_views(device_, views);
  std::optional<FirstHits> first_hits;
  if (rasterizer) first_hits.emplace(device_, *rasterizer, views, request, film);
  OverlayMemory overlay_memory;
  const PathContext context = {
      .scene = scene_.view(),
      .tree = tree_.view(),
      .lights = lights_ ? lights_->sampler() : LightSampler{},
      .strokes = rasterizer && !scene_.view().has_blending
                     ? StrokeOverlay()
                     : draw_stroke_overlay(device_, scene_, views, request, overlay_memory),
      .views = device_views.data(),
      .film = film,
      .bounces = int(min_of(request.bounces, 1u << 30)),
      .seed_key = hash(request.seed),
      .footprint_scale = 1 / sqrtf(float(request.samples)),
      .jitters = request.samples > 1,
      .two_sided = request.two_sided,
      .has_alpha_tests = tree_.has_alpha_tests(),
      .sample_offsets = first_hits ? first_hits->offsets().data() : nullptr};
  if (film.wants_centers() && first_hits) {
    first_hits->draw_center_passes();
  } else if (film.wants_centers()) {
    device_.begin_stage("passes");
    trace_center_passes(device_, context, int(views.size()), request.limits.paths_in_flight);
    result.rays += pixel_count;
  }
  if (!request.is_shaded()) return result;

  const Result paths = trace_region(device_, context, first_hits ? &*first_hits : nullptr,
                                    {0, int(views.size()), 0, film.height}, request, clock, progress, kept_);
  return {result.rays + paths.rays, paths.samples};
}

}  // namespace twinlight
