// Sort-middle: all threads bin triangles, then each takes whole tiles. Molnar et al. 1994, "A Sorting
// Classification of Parallel Rendering".
#include "raster/visibility/scheduler.h"

#include "raster/visibility/cpu/bins.h"
#include "raster/visibility/cpu/tile.h"

namespace twinlight {
namespace {

constexpr u32 kRunLength = 16;
// Small sheets are drawn several at a time, until there are this many tiles to share out.
constexpr int kTilesWanted = 256;

}  // namespace

struct Scheduler::State {
  Device& device;
  SceneView scene;
  ClusterView clusters;
  std::vector<Bins> bins;  // of each thread

  template <class Target>
  void draw(const DrawJob& job, const RunList& work, const Target& target, bool clears) {
    const DrawList list = {job.canvas, clusters, scene.objects, work, job.two_sided};
    const int sheet_tiles = job.canvas.pitch / kTileSize * (job.canvas.sheet_rows / kTileSize);
    const int sheets_at_once = divide_up(kTilesWanted, sheet_tiles);
    for (int first_sheet = 0; first_sheet < job.canvas.sheet_count; first_sheet += sheets_at_once) {
      const int sheets = min_of(sheets_at_once, job.canvas.sheet_count - first_sheet);
      const u32 runs_at_once = max_of(job.queue_limit / (kRunLength * kClusterTriangles * sheets), 1u);
      for (u32 first_run = 0; first_run < max_of(work.run_count, u32(clears)); first_run += runs_at_once) {
        const u32 runs = min_of(runs_at_once, work.run_count - first_run);
        for (Bins& own : bins) own.reset(size_t(sheets) * sheet_tiles);
        device.for_each_range(runs * sheets, 1, [&](u32 first, u32 end) {
          for (u32 i = first; i < end; ++i) {
            const int sheet = int(i % sheets);
            bins[Device::thread_index()].add_run(list, work.runs[first_run + i / sheets], first_sheet + sheet,
                                                 sheet * sheet_tiles);
          }
        });
        draw_tiles(job.canvas, target, first_sheet, sheets, clears && first_run == 0);
      }
    }
  }

  template <class Target>
  void draw_tiles(const Canvas& canvas, const Target& target, int first_sheet, int sheets, bool clears) {
    const int across = canvas.pitch / kTileSize;
    device.for_each_tile(canvas.pitch, canvas.sheet_rows, sheets, glm::ivec2(kTileSize), 1, [&](auto tiles) {
      tiles([&](int left, int top, int sheet) {
        const Tile<Target> tile(canvas, target, left, top, first_sheet + sheet);
        if (clears) tile.clear();
        const int index = (sheet * canvas.sheet_rows + top) / kTileSize * across + left / kTileSize;
        for (Bins& own : bins) own.drain(index, [&](const ScreenTriangle& t) { tile.draw(t); });
      });
    });
  }
};

Scheduler::Scheduler(Device& device, const SceneView& scene, ClusterView clusters)
    : state_(new State{device, scene, clusters, std::vector<Bins>(device.processor_count())}) {}

Scheduler::~Scheduler() = default;

u32 Scheduler::run_length(u64 /*clusters*/) { return kRunLength; }

const u32 Scheduler::kCoarseRunsWanted = 0;

void Scheduler::draw(const DrawJob& job) {
  if (job.plain) state_->draw(job, *job.plain, PlainTarget{job.canvas.keys}, true);
  state_->draw(job, job.tested, TestedTarget{state_->scene, job.canvas, job.test}, false);
}

}  // namespace twinlight
