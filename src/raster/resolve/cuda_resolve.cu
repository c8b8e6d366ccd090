// A thread for each pixel. What limits it is the words that it loads, so it reads all it can from the
// launch's parameters, and each combination of features has a kernel that keeps no more in registers than it
// needs.
#include "raster/resolve/compositor.h"

namespace twinlight {
namespace {

constexpr int kViewsPerLaunch = 16;

template <int kSamples, Features kFeatures, bool kLayered>
struct ResolvePixel {
  using Steps = Compositor<kSamples, kLayered>;
  Steps steps;
  int first_view;
  View views[kViewsPerLaunch];

  TL_INLINE void operator()(int x, int y, int view) const {
    typename Steps::Pixel pixel;
    if (!steps.begin(pixel, x, y, first_view + view)) return;
    TL_NO_UNROLL
    for (int layer = 0; layer <= Steps::kOpaqueLayer; ++layer) {
      if (layer == Steps::kOpaqueLayer && steps.postpone(pixel)) return;
      steps.for_each_share(pixel, views[view], layer, [&](u32 id, const typename Steps::Share& share) {
        const Element element(steps.shader.scene, id);
        steps.add(
            pixel, share,
            steps.shader.template shade<kFeatures, kLayered>(element, views[view], pixel.view, share.middle));
      });
    }
    if (steps.end(pixel))
      steps.film.store(steps.on_film(pixel), kSamples == 1
                                                 ? steps.film.developed(pixel.sum.light)
                                                 : steps.film.developed(pixel.sum.light, pixel.sum.shown));
  }
};

template <int kSamples, Features kFeatures, bool kLayered>
void launch(Device& device, const ResolveJob& job) {
  constexpr int kBlocksPerSm = kFeatures == Features::all       ? 4
                               : kSamples > 1                   ? 5
                               : kFeatures == Features::shadows ? 6
                                                                : 8;
  ResolvePixel<kSamples, kFeatures, kLayered> kernel = {{job}};
  for (; kernel.first_view < job.region.view_count; kernel.first_view += kViewsPerLaunch) {
    const int count = min_of(job.region.view_count - kernel.first_view, kViewsPerLaunch);
    for (int i = 0; i < count; ++i) kernel.views[i] = kernel.steps.view_on_host(kernel.first_view + i);
    device.for_each_pixel<kBlocksPerSm>(job.film.width, job.region.row_count, count, kernel);
  }
}

template <Features kFeatures>
void launch_opaque(Device& device, const ResolveJob& job) {
  (job.sample_weight == 1 ? launch<1, kFeatures, false> : launch<kGroupSamples, kFeatures, false>)(device,
                                                                                                   job);
}

}  // namespace

void resolve(Device& device, const ResolveJob& job) {
  const Lighting& lighting = job.shader.lighting;
  if (job.layers.keys)
    launch<kGroupSamples, Features::all, true>(device, job);
  else if (lighting.area_light_count > 0 || job.shader.scene.has_layers || job.film.albedo ||
           job.shader.wireframe_width > 0)
    launch<kGroupSamples, Features::all, false>(device, job);
  else if (!lighting.has_lights())
    launch_opaque<Features::none>(device, job);
  else
    (lighting.shadows.are_on() ? launch_opaque<Features::shadows>
                               : launch_opaque<Features::punctual_lights>)(device, job);
}

}  // namespace twinlight
