// Three launches for opaque clusters, and the same three beside them for those whose fragments need a test.
#include "raster/visibility/scheduler.h"

#include <algorithm>

#include "compute/buffer.h"
#include "raster/visibility/cuda/coarse_pass.cuh"
#include "raster/visibility/cuda/fine_pass.cuh"
#include "raster/visibility/cuda/queue_pass.cuh"

namespace twinlight {
namespace {

// A small scene needs a warp for each cluster to fill the GPU; a large one culls best with all 32 lanes.
constexpr u64 kFineWarpsWanted = 49152;

constexpr int kClearingBlocksPerSm = 2;
constexpr int kMostQueueBlocks = 1024;
constexpr size_t kMostGraphs = 16;
constexpr int kUrgent = -1;  // a stream priority

class QueueMemory {
 public:
  Queues reserve(Device& device, const DrawJob& job, const RunList& work, bool is_tested) {
    if (counters_.empty()) {
      counters_ = Buffer<int>(device, Queues::kFirstLarge + Canvas::kMostSheets);
      counters_.fill_bytes(0);
    }
    // Clipping may add pieces, and a picture seldom shows more coarse triangles than an eighth of its pixels.
    const u64 sheets = job.canvas.sheet_count,
              at_most = (work.cluster_count * kClusterTriangles + 1024) * sheets;
    const u64 likely = max_of<u64>(job.canvas.key_count() / 8, 1 << 20);
    const int capacity = int(min_of<u64>(min_of(at_most, likely), job.queue_limit));
    return {counters_.data(),
            triangles_.reserve(device, size_t(Queues::kSizes) * capacity),
            tile_boxes_.reserve(device, capacity),
            capacity,
            capacity / int(sheets),
            is_tested};
  }

 private:
  Buffer<int> counters_;
  Buffer<QueuedTriangle> triangles_;
  Buffer<TileBox> tile_boxes_;
};

// All that a graph depends on.
struct Launches {
  DrawJob job;
  Queues plain_queues, tested_queues;

  bool operator==(const Launches&) const = default;
};

dim3 on_every_sheet(u32 blocks, const Canvas& canvas) { return {blocks, u32(canvas.sheet_count)}; }

template <class Target>
void launch_queue_pass(const DrawList& list, const Queues& queues, const Target& target,
                       cudaStream_t stream) {
  const u32 tiles = list.canvas.key_count() / (kTileSize * kTileSize);
  // Tested blocks go first, so idle ones would hold up the others.
  const u64 clusters = list.work.cluster_count * list.canvas.sheet_count;
  const int blocks = Target::kIsPlain
                         ? kMostQueueBlocks
                         : int(clamp_to<u64>(clusters / 2, kMostQueueBlocks / 2, kMostQueueBlocks));
  queue_pass<<<tiles + blocks, kTileThreads, 0, stream>>>(list, queues, blocks, target);
}

}  // namespace

struct Scheduler::State {
  Device& device;
  SceneView scene;
  ClusterView clusters;
  QueueMemory plain_memory, tested_memory;
  Stream trunk = make_stream(), plain_queue = make_stream();
  // Tested fragments are few and slow, so they go first and run in the shade of the others.
  Stream tested_fine = make_stream(kUrgent), tested_queue = make_stream(kUrgent);
  std::vector<std::pair<Launches, Graph>> graphs;

  // The fine and queue passes run side by side: each fills the GPU while the other's last warps finish.
  void record(const Launches& launches) const {
    const DrawJob& job = launches.job;
    const Canvas& canvas = job.canvas;
    std::vector<cudaStream_t> branches;
    const auto fork = [&](const Stream& branch, const Stream& from) {
      wait_for(branches.emplace_back(branch.get()), from.get());
    };
    // The first coarse pass clears. That of the tested clusters is short, so theirs need not wait for the
    // other.
    u32 clearing =
        job.plain ? divide_up(kClearingBlocksPerSm * device.processor_count(), canvas.sheet_count) : 0;
    const auto launch_coarse_pass = [&](const DrawList& list, const Queues& queues, const Stream& stream) {
      if (const u32 blocks = clearing + list.work.coarse_run_count; blocks > 0)
        coarse_pass<<<on_every_sheet(blocks, canvas), kClusterTriangles, 0, stream.get()>>>(
            list, queues, std::exchange(clearing, 0));
    };

    const DrawList tested = {canvas, clusters, scene.objects, job.tested, job.two_sided};
    const DrawList plain = {canvas, clusters, scene.objects, job.plain.value_or(RunList()), job.two_sided};
    const bool has_tested = job.tested.run_count > 0;
    if (has_tested) {
      fork(tested_queue, trunk);
      launch_coarse_pass(tested, launches.tested_queues, tested_queue);
    }
    launch_coarse_pass(plain, launches.plain_queues, trunk);
    if (has_tested) {
      const TestedTarget target = {scene, canvas, job.test};
      wait_for(trunk.get(), tested_queue.get());
      fork(tested_fine, tested_queue);
      launch_queue_pass(tested, launches.tested_queues, target, tested_queue.get());
      fine_pass<<<on_every_sheet(job.tested.run_count, canvas), kWarpSize, 0, tested_fine.get()>>>(tested,
                                                                                                   target);
    }
    if (plain.work.run_count > 0) {
      const PlainTarget target = {canvas.keys};
      fork(plain_queue, trunk);
      launch_early(fine_pass<PlainTarget>, on_every_sheet(plain.work.run_count, canvas), kWarpSize,
                   trunk.get(), plain, target);
      launch_queue_pass(plain, launches.plain_queues, target, plain_queue.get());
    }
    for (cudaStream_t branch : branches) wait_for(trunk.get(), branch);
  }
};

Scheduler::Scheduler(Device& device, const SceneView& scene, ClusterView clusters)
    : state_(new State{device, scene, clusters}) {}

Scheduler::~Scheduler() = default;

u32 Scheduler::run_length(u64 clusters) {
  return u32(clamp_to<u64>(clusters / kFineWarpsWanted, 1, kWarpSize));
}

const u32 Scheduler::kCoarseRunsWanted = 512;

void Scheduler::draw(const DrawJob& job) {
  State& state = *state_;
  Launches launches = {job};
  if (job.plain) launches.plain_queues = state.plain_memory.reserve(state.device, job, *job.plain, false);
  if (job.tested.run_count > 0)
    launches.tested_queues = state.tested_memory.reserve(state.device, job, job.tested, true);

  auto known = std::ranges::find_if(state.graphs, [&](const auto& entry) { return entry.first == launches; });
  if (known == state.graphs.end()) {
    if (state.graphs.size() == kMostGraphs) state.graphs.erase(state.graphs.begin());
    known = state.graphs.emplace(state.graphs.end(), launches,
                                 Graph(state.trunk.get(), [&] { state.record(launches); }));
  }
  known->second.launch(state.device.stream());
}

}  // namespace twinlight
