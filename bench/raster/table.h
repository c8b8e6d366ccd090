// A Markdown table that prints each row as soon as it is measured.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace twinlight::bench {

/// Prints nothing unless it gets a row.
class Table {
 public:
  Table(std::string title, std::vector<std::string> columns)
      : title_(std::move(title)), columns_(std::move(columns)) {}

  void add_row(const std::vector<std::string>& cells);

 private:
  std::string title_;
  std::vector<std::string> columns_;
  bool has_rows_ = false;
};

/// At least three significant digits, and no exponent.
std::string figure(double value);

/// How many times as fast as `theirs` a time of `ours` is.
std::string speedup(double ours, double theirs);

}  // namespace twinlight::bench
