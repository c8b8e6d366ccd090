// Whole frames of scenes that stress what the other tables do not.
#include "generated_scenes.h"
#include "measure.h"
#include "models.h"
#include "table.h"

namespace twinlight::bench {
namespace {

Scene lit(Scene scene) { return in_studio(with_sun(std::move(scene))); }

struct Row {
  const char* name;
  Scene (*make)();
};

constexpr Row kRows[] = {
    {"Staircase", [] { return staircase(); }},
    {"500 opaque sheets, back to front", [] { return lit(sheets(500, 1)); }},
    {"100,000 masked leaves", [] { return lit(foliage(100'000)); }},
    {"10,000 small objects", [] { return lit(small_objects(10'000)); }},
    {"One cube", [] { return lit(cube()); }},
    {"Sponza, 256 lights of range 3", [] { return with_point_lights(sponza(), 256, 3); }},
    {"Sponza, 256 lights without range", [] { return with_point_lights(sponza(), 256, kInfinity); }},
    {"Sponza, studio and sun", [] { return lit(sponza()); }},
    {"64 blended layers", [] { return lit(sheets(64, 0.05f)); }},
};

}  // namespace

void print_untuned_table(const Bench& bench) {
  Table table("Other scenes at 1080p, milliseconds",
              {"Scene", "1 sample, no shadows", "Stages", "4 samples, shadows", "Stages"});
  for (const Row& row : kRows) {
    if (!bench.wants(row.name)) continue;
    const auto scene = std::make_shared<const Scene>(row.make());
    const Workload plain = {row.name, scene, standing(scene->cameras.front())};
    Workload defaults = plain;
    defaults.name += " defaults";
    defaults.request.samples = 4;
    defaults.request.shadows = true;

    bench.renderer.load(scene);
    std::vector<std::string> cells = {row.name};
    for (const Workload& workload : {plain, defaults}) {
      cells.push_back(figure(frame_ms(bench, workload)));
      save_picture(bench, workload.name, bench.renderer.download(Pass::display));
      cells.push_back(time_stages(bench, workload).text());
    }
    table.add_row(cells);
  }
}

}  // namespace twinlight::bench
