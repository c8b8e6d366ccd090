#include <fmt/core.h>

#include "app/results.h"
#include "app/sweep.h"

namespace twinlight {
namespace {

std::string text_of(Size size) { return fmt::format("{}x{}", size.width, size.height); }

// What it loses against the faster device, at the worst size.
std::string verdict_on_auto(const Sweep& sweep) {
  double worst = 1;
  Size where;
  for (const Sweep::OfSize& row : sweep.sizes) {
    const double taken = (row.auto_takes_gpu ? *row.gpu : row.cpu).command_ms;
    if (const double ratio = taken / min_of(row.cpu.command_ms, row.gpu->command_ms); ratio > worst) {
      worst = ratio;
      where = row.size;
    }
  }
  if (worst == 1) return "auto takes the faster device at every size.";
  return fmt::format("At worst, auto takes {:.0f}% longer than the faster device, at {}.", 100 * (worst - 1),
                     text_of(where));
}

}  // namespace

void print_sweep(const Sweep& sweep) {
  const bool has_gpu = sweep.sizes[0].gpu.has_value();
  fmt::print("{}; times in ms. A command runs from start to exit, and writes a PNG.\n\n", sweep.title);
  std::vector<Row> rows = {{"size", "CPU frame", "CPU command"}};
  if (has_gpu) rows[0].insert(rows[0].end(), {"GPU frame", "GPU command", "auto"});
  for (const Sweep::OfSize& row : sweep.sizes) {
    Row& cells =
        rows.emplace_back(Row{text_of(row.size), time_text(row.cpu.frame_ms), time_text(row.cpu.command_ms)});
    if (has_gpu)
      cells.insert(cells.end(), {time_text(row.gpu->frame_ms), time_text(row.gpu->command_ms),
                                 row.auto_takes_gpu ? "GPU" : "CPU"});
  }
  print_table(rows, 1);
  if (!has_gpu)
    fmt::print("\nNo GPU took part.\n");
  else if (const Sweep::OfSize* first = sweep.crossover())
    fmt::print("\nWith start-up and transfers, the GPU is faster from {} on. {}\n", text_of(first->size),
               verdict_on_auto(sweep));
  else
    fmt::print("\nWith start-up and transfers, the GPU does not overtake the CPU up to {}. {}\n",
               text_of(sweep.sizes.back().size), verdict_on_auto(sweep));

  fmt::print("\nThe CPU at {}\n\n", text_of(sweep.size_for_threads));
  rows = {{"threads", "frame", "efficiency"}};
  for (const Sweep::OfThreads& run : sweep.threads)
    rows.push_back({std::to_string(run.threads), time_text(run.frame_ms),
                    fmt::format("{:.0f}%", 100 * sweep.efficiency(run))});
  print_table(rows, 1);
}

std::string csv_of(const Sweep& sweep) {
  std::string text = "sweep,device,width,height,threads,frame_ms,command_ms,efficiency,auto\n";
  for (const Sweep::OfSize& row : sweep.sizes) {
    const auto add = [&](std::string_view device, const std::string& threads, const Sweep::Timed& timed,
                         bool is_taken) {
      text += fmt::format("size,{},{},{},{},{:.4f},{:.1f},,{}\n", device, row.size.width, row.size.height,
                          threads, timed.frame_ms, timed.command_ms, int(is_taken));
    };
    add("cpu", std::to_string(sweep.threads.back().threads), row.cpu, !row.auto_takes_gpu);
    if (row.gpu) add("gpu", "", *row.gpu, row.auto_takes_gpu);
  }
  for (const Sweep::OfThreads& run : sweep.threads)
    text += fmt::format("threads,cpu,{},{},{},{:.4f},,{:.3f},\n", sweep.size_for_threads.width,
                        sweep.size_for_threads.height, run.threads, run.frame_ms, sweep.efficiency(run));
  return text;
}

}  // namespace twinlight
