// From a mesh's arrays in host memory to the end of its first frame.
#include <algorithm>

#include "generated_scenes.h"
#include "measure.h"
#include "models.h"
#include "scene/inspect.h"
#include "table.h"

namespace twinlight::bench {
namespace {

struct PrepareRow {
  const char* name;
  Scene (*make)();
  bool is_heavy = false;
};

constexpr PrepareRow kPrepareRows[] = {{"Dragon", [] { return dragon(); }},
                                       {"Dragon as a triangle soup", [] { return as_soup(dragon()); }},
                                       {"Sponza without textures", [] { return bare(sponza()); }},
                                       {"Generated ball", [] { return dense_ball(10'000'000); }, true}};

struct FirstFrame {
  double load_ms, build_ms, total_ms;
};

FirstFrame first_frame(Renderer& renderer, const std::shared_ptr<const Scene>& scene) {
  const Stopwatch clock;
  renderer.load(scene);
  const double load_ms = clock.milliseconds();
  const double build_ms = renderer.render({scene->cameras.data(), 1}, Workload().request).build_ms;
  return {load_ms, build_ms, clock.milliseconds()};
}

}  // namespace

void print_prepare_table(const Bench& bench) {
  Table table("Preparing a mesh and drawing its first 1080p frame, milliseconds");
  for (const PrepareRow& row : kPrepareRows) {
    if (!bench.wants(row.name, row.is_heavy)) continue;
    const auto scene = std::make_shared<const Scene>(in_studio(row.make()));
    Renderer renderer(bench.renderer.device(), bench.options.threads);
    const double cold_ms = first_frame(renderer, scene).total_ms;

    std::vector<FirstFrame> runs(min_of(bench.options.frames, 7));
    for (FirstFrame& run : runs) run = first_frame(renderer, scene);
    std::ranges::sort(runs, {}, &FirstFrame::total_ms);
    const FirstFrame median = runs[runs.size() / 2];
    const u64 triangles = count_elements(*scene, Topology::triangles);
    table.add_row({{"Mesh", row.name},
                   {"Triangles", std::to_string(triangles)},
                   {"Load", figure(median.load_ms)},
                   {"Build", figure(median.build_ms)},
                   {"In all", figure(median.total_ms)},
                   {"Per million triangles", figure(median.total_ms * 1e6 / double(triangles))},
                   {"In all, on a new renderer", figure(cold_ms)}});
  }
}

}  // namespace twinlight::bench
