// Whole textured frames with one sample and no shadows.
#include "contest.h"
#include "measure.h"
#include "models.h"

namespace twinlight::bench {
namespace {

struct ShadedRow {
  const char* name;
  const Scene& (*model)();
  bool has_sun;
};

constexpr ShadedRow kShadedRows[] = {{"Sponza, studio and sun", sponza, true},
                                     {"Sponza, studio", sponza, false},
                                     {"Dragon, studio and sun", dragon, true},
                                     {"Dragon, studio", dragon, false}};

}  // namespace

void print_shaded_table(const Bench& bench) {
  Table table("Shaded frames at 1080p, milliseconds");
  for (const ShadedRow& row : kShadedRows) {
    if (!bench.wants(row.name)) continue;
    const Scene& model = row.model();
    table.add_row(
        shaded_row(bench, load_still(bench, row.name, in_studio(row.has_sun ? with_sun(model) : model))));
  }
}

}  // namespace twinlight::bench
