// A thread for each pixel. What limits it is the words that it loads, so it reads all it can from the
// launch's parameters, and each combination of features has a kernel that keeps no more in registers than it
// needs.
#include "raster/resolve/compositor.h"

namespace twinlight {
namespace {

constexpr int kViewsPerLaunch = 16;

template <int kSamples, LightSet kLights, bool kLayered>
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
            steps.shader.template shade<kLights, kLayered>(element, views[view], pixel.view, share.middle));
      });
    }
    if (steps.end(pixel)) steps.film.store(steps.on_film(pixel), steps.film.developed(pixel.sum.light));
  }
};

template <int kSamples, LightSet kLights, bool kLayered>
void launch(Device& device, const ResolveJob& job) {
  constexpr int kBlocksPerSm = kLayered || kLights == LightSet::all ? 4
                               : kSamples > 1                       ? 5
                               : kLights == LightSet::punctual      ? 6
                                                                    : 7;
  ResolvePixel<kSamples, kLights, kLayered> kernel = {{job}};
  for (; kernel.first_view < job.region.view_count; kernel.first_view += kViewsPerLaunch) {
    const int count = min_of(job.region.view_count - kernel.first_view, kViewsPerLaunch);
    for (int i = 0; i < count; ++i) kernel.views[i] = kernel.steps.view_on_host(kernel.first_view + i);
    device.for_each_pixel<kBlocksPerSm>(job.film.width, job.region.row_count, count, kernel);
  }
}

template <LightSet kLights>
void launch_opaque(Device& device, const ResolveJob& job) {
  (job.sample_weight == 1 ? launch<1, kLights, false> : launch<kGroupSamples, kLights, false>)(device, job);
}

}  // namespace

void resolve(Device& device, const ResolveJob& job) {
  const Lighting& lighting = job.shader.lighting;
  if (job.layers.keys)
    launch<kGroupSamples, LightSet::all, true>(device, job);
  else if (lighting.area_light_count > 0)
    launch<kGroupSamples, LightSet::all, false>(device, job);
  else if (!lighting.has_lights())
    launch_opaque<LightSet::none>(device, job);
  else
    (lighting.shadows.are_on() ? launch_opaque<LightSet::punctual>
                               : launch_opaque<LightSet::unshadowed_punctual>)(device, job);
}

}  // namespace twinlight
