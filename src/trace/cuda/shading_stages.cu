// How a GPU starts and shades paths: a thread for each. The few hits that need the layered material are left
// to a second kernel, since its registers and its branches would slow all the others.
#include "trace/camera_rays.h"
#include "trace/scatter.h"

namespace twinlight {
namespace {

constexpr int kBlocksPerSm = 4;  // with more, a thread runs out of registers

// One atomic for the block. One for each warp, all on the same address, would take as long as the shading.
__device__ u32 claim_place(bool wants_one, u32* count) {
  __shared__ u32 next_free;
  const u32 in_block = __syncthreads_count(wants_one);
  if (threadIdx.x == 0 && in_block > 0) next_free = atomicAdd(count, in_block);
  __syncthreads();
  return wants_one ? atomicAdd(&next_free, 1) : kNone;
}

template <template <class> class State>
__device__ void enqueue(const Offspring<float, State>& offspring, const RayQueue<State<float>>& queue) {
  const u32 place = claim_place(offspring.exists, queue.count);
  if (offspring.exists) {
    queue.rays[place] = offspring.ray;
    queue.states[place] = offspring.state;
  }
}

// Blocks loop, so that a queue that has drained does not cost the launch of all that it might have needed.
template <bool kLayers, bool kHybrid>
__global__ void __launch_bounds__(kBlockSize, kBlocksPerSm)
    shade_kernel(const __grid_constant__ PathContext context, const __grid_constant__ Wave wave) {
  const u32 count = kLayers ? *wave.layered_count : *wave.current.count;
  for (u32 first = blockIdx.x * kBlockSize; first < count; first += gridDim.x * kBlockSize) {
    const u32 number = first + threadIdx.x;
    Scattered<float> out;
    bool is_left = false;
    if (number < count) {
      const u32 index = kLayers ? wave.layered[number] : number;
      PathVertex<float, kLayers, kHybrid> vertex(context, wave, index, true);
      if (const u32 id = wave.hits[index].id; !kLayers && id == kNone) {
        vertex.leave_scene();
      } else {
        const Element element(context.scene, id);
        is_left = !kLayers && needs_layers(context.scene, wave, index, element);
        if (!is_left) vertex.scatter(element, out);
      }
    }
    enqueue(out.shadow, wave.shadows);
    if (kHybrid) enqueue(out.occlusion, wave.occlusions);
    enqueue(out.next, wave.next);
    if (kLayers || !wave.layered) continue;
    if (const u32 place = claim_place(is_left, wave.layered_count); is_left) wave.layered[place] = number;
  }
}

template <bool kLayers>
void launch_shading(Device& device, const PathContext& context, const Wave& wave) {
  constexpr u32 kBlocksPerPlace = 8;
  const u32 blocks = min_of(divide_up(wave.range.path_count(), kBlockSize),
                            device.processor_count() * kBlocksPerSm * kBlocksPerPlace);
  const auto kernel = context.is_hybrid() ? shade_kernel<kLayers, true> : shade_kernel<kLayers, false>;
  kernel<<<blocks, kBlockSize, 0, device.stream()>>>(context, wave);
  check(cudaGetLastError());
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
  if (wave.layered) device.fill_bytes(wave.layered_count, 0, sizeof(u32));
  launch_shading<false>(device, context, wave);
  if (wave.layered) launch_shading<true>(device, context, wave);
}

}  // namespace twinlight
