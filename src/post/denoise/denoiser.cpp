#include "post/denoise/denoiser.h"

#include <algorithm>

#include "post/denoise/filter.h"
#include "post/denoise/noise.h"
#include "post/film_parts.h"

namespace twinlight {
namespace {

constexpr int reach_of_steps() {
  int reach = 1 + kFireflyRadius;  // with the neighbours that Strip::guide_at reads
  for (const FilterStep& step : kFilterSteps) reach += step.stride;
  return reach;
}
static_assert(reach_of_steps() <= Denoiser::kReach && Denoiser::kReach % kRowsPerCut == 0);
static_assert(std::ranges::max(kFilterSteps, {}, &FilterStep::stride).stride <= PlaneLayout::kBorder);

struct Planes {
  static constexpr size_t kCount = 16;

  SurfacePlanes surfaces;
  LightPlanes lights[2];
  RowSums rows;
  float* slopes;

  static Planes in(float* memory, size_t size) {
    const auto next = [&] { return std::exchange(memory, memory + size); };
    return {{next(), next(), next(), next()},
            {{next(), next(), next(), next()}, {next(), next(), next(), next()}},
            {next(), next(), next()},
            next()};
  }
};

// The part of the means that the planes hold.
struct Strip {
  FilmMeans means;
  FilmRegion region;
  PlaneLayout layout;

  TL_INLINE size_t pixel(int x, int row, int view) const {
    return means.film.pixel(x, region.first_row + row, region.first_view + view);
  }
  TL_INLINE size_t place(int x, int row, int view) const { return pixel(x, row, view) - means.first_pixel(); }

  // Where all samples took unusual ways, as when glass reflects a lone one, the neighbours know the surface
  // better.
  TL_INLINE PixelGuide guide_at(int x, int row, int view) const {
    PixelGuide guide = means.guides[place(x, row, view)];
    if (guide.trust >= kSomeTrust * guide.share) return guide;
    for (int k = 0; k < 8; k += 2) {
      const int other_x = x + ring_x(k), other_row = row + ring_y(k);
      if (other_x < 0 || other_x >= layout.width || !layout.has_row(other_row)) continue;
      const PixelGuide& other = means.guides[place(other_x, other_row, view)];
      guide.trust += other.trust;
      guide.albedos += other.albedos;
      guide.normals += other.normals;
      guide.depths += other.depths;
    }
    return guide;
  }

  static constexpr float kSomeTrust = 2 * GuideSample::kLittleTrust;
};

// Fills the borders too.
struct FillPlanes {
  Strip strip;
  Planes planes;
  u32 samples;

  TL_INLINE void operator()(u32 i) const {
    const PlaneLayout& layout = strip.layout;
    const int line = int(i / layout.pitch), x = int(i % layout.pitch) - PlaneLayout::kBorder;
    const int row = line % layout.rows, view = line / layout.rows;
    GuideSurface<float> surface = {Vec3(0), Vec3(0), 0};
    NoisyLight<float> pixel = {Vec3(0), 0};
    if (x >= 0 && x < layout.width) {
      const size_t place = strip.place(x, row, view);
      const Vec3 radiance = strip.means.colors[place].lit;
      const PixelGuide guide = strip.guide_at(x, row, view);
      surface = {guide.albedo(), guide.normal(), guide.depth()};
      pixel = {guide.light(radiance), guide.variance(radiance, samples)};
    }
    planes.surfaces.set(int(i), surface);
    planes.lights[0].set(int(i), pixel);
    if (x < 0 || x >= layout.width) planes.lights[1].set(int(i), pixel);
    planes.rows.brightness[i] = dot(pixel.light, surface.albedo);
  }
};

// Calls step(its first pixel, its row in the view) for each run of pixels.
template <class Step>
struct ForRun {
  PlaneLayout layout;
  Step step;

  TL_INLINE u32 runs_per_row() const { return divide_up(layout.width, kRunLength); }
  TL_INLINE void operator()(u32 run) const {
    const int line = int(run / runs_per_row()), x = int(run % runs_per_row()) * kRunLength;
    step(line * layout.pitch + PlaneLayout::kBorder + x, line % layout.rows);
  }
};

template <class Step>
void for_each_run(Device& device, const Strip& strip, const Step& step) {
  const ForRun<Step> for_run = {strip.layout, step};
  device.for_each(for_run.runs_per_row() * strip.layout.rows * strip.region.view_count, for_run);
}

struct DevelopPixel {
  Strip strip;
  FilmRegion own;
  LightPlanes lights;
  Film film;

  TL_INLINE void operator()(u32 number) const {
    const PlaneLayout& layout = strip.layout;
    const int x = int(number % layout.width), line = int(number / layout.width);
    const int row = own.first_row - strip.region.first_row + line % own.row_count,
              view = line / own.row_count;
    const int i = (view * layout.rows + row) * layout.pitch + PlaneLayout::kBorder + x;
    Gathered mean = strip.means.colors[strip.place(x, row, view)];
    const PixelGuide guide = strip.guide_at(x, row, view);
    const Vec3 light(lights.red[i], lights.green[i], lights.blue[i]);
    if (guide.share > 0) mean.lit = guide.exact + max_of(light, Vec3(0)) * guide.albedo();
    film.store(strip.pixel(x, row, view), film.developed(mean));
  }
};

}  // namespace

void Denoiser::run(const FilmMeans& means, u32 samples, const FilmRegion& region, const Film& film) {
  device_.begin_stage("denoise");
  const int pitch = PlaneLayout::pitch_for(film.width);
  for (const FilmPart& part : split_film(region, film, most_pixels_ * film.width / pitch, kReach)) {
    const Strip strip = {means, part.padded, {film.width, part.padded.row_count, pitch}};
    const u32 size = u32(pitch) * part.padded.row_count * part.padded.view_count;
    const Planes planes = Planes::in(planes_.reserve(device_, Planes::kCount * size), size);
    LightPlanes in = planes.lights[1], out = planes.lights[0];

    device_.for_each(size, FillPlanes{strip, planes, samples});
    for_each_run(device_, strip, SumAlongRow{planes.surfaces, planes.rows});
    for_each_run(device_, strip,
                 SettleNoise{strip.layout, planes.surfaces, out, in, planes.rows, planes.slopes, samples});
    for (const FilterStep& step : kFilterSteps) {
      for_each_run(
          device_, strip,
          FilterPass{strip.layout, planes.surfaces, planes.slopes, in, out, step, Caution::at(samples)});
      std::swap(in, out);
    }
    device_.for_each(u32(film.pixel_count(part.own)), DevelopPixel{strip, part.own, in, film});
  }
}

}  // namespace twinlight
