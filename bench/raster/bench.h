// The tables, and what they share.
#pragma once

#include <filesystem>
#include <string>

#include "render/renderer.h"

namespace twinlight::bench {

class Peer;

struct Options {
  int threads = 0;  // 0 takes all
  int frames = 25;
  std::string only;                   // a part of the names of the rows to run
  std::filesystem::path save_folder;  // empty saves no pictures
};

/// One device under test.
struct Bench {
  const Options& options;
  Renderer& renderer;
  Peer* peer;  // may be null

  bool is_gpu() const { return renderer.device().kind == DeviceKind::cuda; }

  /// A CPU runs a heavy row only when --only selects it.
  bool wants(const std::string& row, bool is_heavy = false) const {
    return options.only.empty() ? is_gpu() || !is_heavy : row.find(options.only) != std::string::npos;
  }
};

void print_visibility_table(const Bench& bench);
void print_shaded_table(const Bench& bench);
void print_prepare_table(const Bench& bench);
void print_untuned_table(const Bench& bench);

}  // namespace twinlight::bench
