#include "table.h"

#include <fmt/core.h>

#include <cstdio>

namespace twinlight::bench {

Cells operator+(Cells left, const Cells& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

void Table::add_row(const Cells& cells) {
  std::string titles = "|", rules = "|", values = "|";
  for (const auto& [title, value] : cells) {
    titles += " " + title + " |";
    rules += rules == "|" || title == "Stages" ? "---|" : "---:|";
    values += " " + value + " |";
  }
  if (!has_rows_) fmt::print("\n### {}\n\n{}\n{}\n", title_, titles, rules);
  has_rows_ = true;
  fmt::print("{}\n", values);
  std::fflush(stdout);
}

std::string figure(double value) {
  return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3);
}

std::string speedup(double ours, double theirs) { return figure(theirs / ours) + "x"; }

}  // namespace twinlight::bench
