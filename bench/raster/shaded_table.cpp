// Whole textured frames with one sample and no shadows.
#include "measure.h"
#include "models.h"
#include "table.h"

namespace twinlight::bench {
namespace {

struct Row {
  const char* name;
  const Scene& (*model)();
  bool has_sun;
};

constexpr Row kRows[] = {{"Sponza, studio and sun", sponza, true},
                         {"Sponza, studio", sponza, false},
                         {"Dragon, studio and sun", dragon, true},
                         {"Dragon, studio", dragon, false}};

}  // namespace

void print_shaded_table(const Bench& bench) {
  Table table("Shaded frames at 1080p, milliseconds", {"Work", "twinlight", "Stages"});
  for (const Row& row : kRows) {
    if (!bench.wants(row.name)) continue;
    const Scene& model = row.model();
    const Workload workload = {row.name,
                               std::make_shared<Scene>(in_studio(row.has_sun ? with_sun(model) : model)),
                               standing(model.cameras.front())};
    bench.renderer.load(workload.scene);
    const double ms = frame_ms(bench, workload);
    save_picture(bench, workload.name, bench.renderer.download(Pass::display));
    table.add_row({row.name, figure(ms), time_stages(bench, workload).text()});
  }
}

}  // namespace twinlight::bench
