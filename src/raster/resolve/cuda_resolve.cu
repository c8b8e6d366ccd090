// A thread for each pixel.
#include "raster/resolve/compositor.h"

namespace twinlight {
namespace {

template <int kSamples, bool kHasLights, bool kLayered>
struct ResolvePixel {
  using Steps = Compositor<kSamples, kLayered>;
  Steps steps;

  TL_INLINE void operator()(int x, int y, int view) const {
    typename Steps::Pixel pixel = {x, y, view};
    if (!steps.begin(pixel)) return;
    TL_NO_UNROLL
    for (int layer = 0; layer <= Steps::kOpaqueLayer; ++layer) {
      if (layer == Steps::kOpaqueLayer && steps.postpone(pixel)) return;
      steps.for_each_share(pixel, layer, [&](u32 id, const typename Steps::Share& share) {
        const Element element(steps.shader.scene, id);
        steps.add(pixel, share,
                  steps.shader.template shade<kHasLights, kLayered>(
                      element, load_constant(&steps.view_of(view)), view, share.middle));
      });
    }
    if (steps.end(pixel)) steps.film.store(steps.on_film(pixel), steps.film.developed(pixel.sum.light));
  }
};

template <int kSamples, bool kHasLights, bool kLayered>
void launch(Device& device, const ResolveJob& job) {
  // Shading is a long chain of dependent loads, which only many warps can hide.
  constexpr int kBlocksPerSm = kLayered ? 4 : kHasLights || kSamples > 1 ? 6 : 8;
  device.for_each_pixel<kBlocksPerSm>(job.film.width, job.region.row_count, job.region.view_count,
                                      ResolvePixel<kSamples, kHasLights, kLayered>{{job}});
}

}  // namespace

void resolve(Device& device, const ResolveJob& job) {
  const bool has_lights = job.shader.lighting.has_lights();
  if (job.layers.keys)
    launch<kGroupSamples, true, true>(device, job);
  else if (job.sample_weight == 1)
    (has_lights ? launch<1, true, false> : launch<1, false, false>)(device, job);
  else
    (has_lights ? launch<kGroupSamples, true, false> : launch<kGroupSamples, false, false>)(device, job);
}

}  // namespace twinlight
