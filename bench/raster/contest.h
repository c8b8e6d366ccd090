// Rows that set twinlight against the peer: both times, the lead, and how alike the pictures are.
#pragma once

#include "bench.h"
#include "table.h"
#include "workload.h"

namespace twinlight::bench {

/// Times on an H100.
struct Marks {
  double target_us, curast_us;
};

/// In microseconds. The workload's scene must be loaded.
Cells visibility_row(const Bench& bench, const Workload& workload, std::optional<Marks> marks = {});

/// In milliseconds. The workload's scene must be loaded.
Cells shaded_row(const Bench& bench, const Workload& workload);

}  // namespace twinlight::bench
