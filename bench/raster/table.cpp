#include "table.h"

#include <fmt/format.h>

#include <cstdio>

namespace twinlight::bench {
namespace {

void print_row(const std::vector<std::string>& cells) { fmt::print("| {} |\n", fmt::join(cells, " | ")); }

}  // namespace

void Table::add_row(const std::vector<std::string>& cells) {
  if (!has_rows_) {
    fmt::print("\n### {}\n\n", title_);
    print_row(columns_);
    std::vector<std::string> rules(columns_.size(), "---:");
    rules.front() = "---";
    print_row(rules);
    has_rows_ = true;
  }
  print_row(cells);
  std::fflush(stdout);
}

std::string figure(double value) {
  return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3);
}

std::string speedup(double ours, double theirs) { return figure(theirs / ours) + "x"; }

}  // namespace twinlight::bench
