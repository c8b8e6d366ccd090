// A Markdown table that prints each row as soon as it is measured.
#pragma once

#include <string>
#include <vector>

namespace twinlight::bench {

/// Each is a column's title and a value.
using Cells = std::vector<std::pair<std::string, std::string>>;

Cells operator+(Cells left, const Cells& right);

/// Takes its columns from the first row, and prints nothing without one.
class Table {
 public:
  explicit Table(std::string title) : title_(std::move(title)) {}

  void add_row(const Cells& cells);

 private:
  std::string title_;
  bool has_rows_ = false;
};

/// At least three significant digits, and no exponent.
std::string figure(double value);

/// How many times as fast as `theirs` a time of `ours` is.
std::string speedup(double ours, double theirs);

}  // namespace twinlight::bench
