// Whole frames of scenes that stress what the other tables do not.
#include "contest.h"
#include "generated_scenes.h"
#include "measure.h"
#include "models.h"

namespace twinlight::bench {
namespace {

Scene lit(Scene scene) { return in_studio(with_sun(std::move(scene))); }

struct UntunedRow {
  const char* name;
  Scene (*make)();
  bool peer_draws_ids = false;  // the scene is still itself when made opaque and one-sided
  bool peer_shades = false;     // the peer has all of its lights and materials, and is done within seconds
  bool is_heavy = false;
};

constexpr UntunedRow kUntunedRows[] = {
    {.name = "Staircase", .make = [] { return staircase(); }, .peer_draws_ids = true},
    {.name = "500 opaque sheets, back to front",
     .make = [] { return lit(sheets(500, 1)); },
     .peer_draws_ids = true},
    {.name = "100,000 masked leaves", .make = [] { return lit(foliage(100'000)); }, .peer_shades = true},
    {.name = "10,000 small objects",
     .make = [] { return lit(small_objects(10'000)); },
     .peer_draws_ids = true,
     .peer_shades = true},
    {.name = "One cube", .make = [] { return lit(cube()); }, .peer_draws_ids = true, .peer_shades = true},
    {.name = "Sponza, 256 lights of range 3", .make = [] { return with_point_lights(sponza(), 256, 3); }},
    {.name = "Sponza, 256 lights without range",
     .make = [] { return with_point_lights(sponza(), 256, kInfinity); },
     .is_heavy = true},
    {.name = "Sponza, studio and sun", .make = [] { return lit(sponza()); }},
    {.name = "64 blended layers", .make = [] { return lit(sheets(64, 0.05f)); }, .is_heavy = true},
};

void print_frames(const Bench& bench) {
  Table table("Other scenes at 1080p, milliseconds (the camera stands still, and shadow maps may be reused)");
  for (const UntunedRow& row : kUntunedRows) {
    if (!bench.wants(row.name, row.is_heavy)) continue;
    const Workload plain = load_still(bench, row.name, row.make());
    Workload defaults = plain;
    defaults.name += " defaults";
    defaults.request.samples = 4;
    defaults.request.shadows = true;

    Cells cells = {{"Scene", row.name}};
    for (const Workload& workload : {plain, defaults}) {
      cells.emplace_back(workload.request.shadows ? "4 samples, shadows" : "1 sample, no shadows",
                         figure(frame_ms(bench, workload)));
      cells.emplace_back("Stages", time_stages(bench, workload).text());
    }
    table.add_row(cells);
  }
}

void print_visibility(const Bench& bench) {
  Table table("Other scenes at 1080p, opaque and one-sided: visibility, microseconds");
  for (const UntunedRow& row : kUntunedRows) {
    if (!row.peer_draws_ids || !bench.wants(row.name)) continue;
    Workload workload = load_still(bench, row.name, bare(row.make()));
    workload.request.passes = {Pass::id};
    table.add_row(visibility_row(bench, workload));
  }
}

void print_shaded(const Bench& bench) {
  Table table("Other scenes at 1080p: shaded frames, milliseconds");
  for (const UntunedRow& row : kUntunedRows)
    if (row.peer_shades && bench.wants(row.name))
      table.add_row(shaded_row(bench, load_still(bench, row.name, row.make())));
}

}  // namespace

void print_untuned_table(const Bench& bench) {
  print_frames(bench);
  if (!bench.peer) return;
  print_visibility(bench);
  print_shaded(bench);
}

}  // namespace twinlight::bench
