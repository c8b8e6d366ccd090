// How a GPU starts and shades paths: a thread for each, with a kernel that has no more than the scene needs.
#include "trace/camera_rays.h"
#include "trace/scatter.h"

namespace twinlight {
namespace {

constexpr int kBlocksPerSm = 6;

// One atomic for the block. One for each warp, all on the same address, would take as long as the shading.
template <template <class> class State>
__device__ void enqueue(const Offspring<float, State>& offspring, const RayQueue<State<float>>& queue) {
  __shared__ u32 next_free;
  const u32 in_block = __syncthreads_count(offspring.exists);
  if (threadIdx.x == 0 && in_block > 0) next_free = atomicAdd(queue.count, in_block);
  __syncthreads();
  if (!offspring.exists) return;
  const u32 place = atomicAdd(&next_free, 1);
  queue.rays[place] = offspring.ray, queue.states[place] = offspring.state;
}

// Blocks loop, so that a queue that has drained does not cost the launch of all that it might have needed.
template <bool kLayers, bool kHybrid>
__global__ void __launch_bounds__(kBlockSize, kBlocksPerSm)
    shade_kernel(const __grid_constant__ PathContext context, const __grid_constant__ Wave wave) {
  const u32 count = *wave.current.count;
  for (u32 first = blockIdx.x * kBlockSize; first < count; first += gridDim.x * kBlockSize) {
    Scattered<float> out;
    if (const u32 index = first + threadIdx.x; index < count) {
      PathVertex<float, kLayers, kHybrid> vertex(context, wave, index, true);
      if (const u32 id = wave.hits[index].id; id == kNone)
        vertex.leave_scene();
      else
        vertex.scatter(Element(context.scene, id), out);
    }
    enqueue(out.shadow, wave.shadows);
    if (kHybrid) enqueue(out.occlusion, wave.occlusions);
    enqueue(out.next, wave.next);
  }
}

struct StartPath {
  PathContext context;
  Wave wave;

  TL_INLINE void operator()(u32 path) const {
    start_path<float>(context, wave, path, path, true);
    if (path == 0) start_queues(wave);
  }
};

}  // namespace

void start_paths(Device& device, const PathContext& context, const Wave& wave) {
  device.for_each(wave.range.path_count(), StartPath{context, wave});
}

void shade_paths(Device& device, const PathContext& context, const Wave& wave) {
  constexpr u32 kBlocksPerPlace = 8;
  const u32 blocks = min_of(divide_up(wave.range.path_count(), kBlockSize),
                            device.processor_count() * kBlocksPerSm * kBlocksPerPlace);
  const auto kernel =
      context.is_hybrid()
          ? (context.scene.has_layers ? shade_kernel<true, true> : shade_kernel<false, true>)
          : (context.scene.has_layers ? shade_kernel<true, false> : shade_kernel<false, false>);
  kernel<<<blocks, kBlockSize, 0, device.stream()>>>(context, wave);
  check(cudaGetLastError());
}

}  // namespace twinlight
