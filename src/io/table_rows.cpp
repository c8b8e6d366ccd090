#include "io/table_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/files.h"

namespace twinlight {
namespace {

class Cells {
 public:
  Cells(std::string_view text, char separator) : rest_(text), ends_{'\n', '\r', separator} {}

  bool are_left() const { return !rest_.empty(); }

  TableRow next_row() {
    TableRow row = {line_, {next()}};
    while (ends_.back() != '\n' && take(ends_.back())) row.cells.push_back(next());
    take('\r');
    take('\n');
    ++line_;
    return row;
  }

 private:
  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view until_end() {
    std::string_view cell = rest_.substr(0, rest_.find_first_of(ends_));
    rest_.remove_prefix(cell.size());
    return cell.substr(0, cell.find_last_not_of(" \t") + 1);
  }

  std::string next() {
    while (take(' ') || (ends_.back() != '\t' && take('\t'))) {
    }
    if (!take('"')) return std::string(until_end());
    const size_t first_line = line_;
    std::string cell;
    for (bool goes_on = true; goes_on;) {
      const size_t quote = rest_.find('"');
      if (quote == std::string_view::npos)
        throw FileError(fmt::format("{}: a quote is never closed", first_line));
      cell += rest_.substr(0, quote);
      rest_.remove_prefix(quote + 1);
      goes_on = take('"');
      if (goes_on) cell += '"';
    }
    line_ += std::ranges::count(cell, '\n');
    if (!until_end().empty()) throw FileError(fmt::format("{}: text follows a closing quote", line_));
    return cell;
  }

  std::string_view rest_;
  std::string ends_;
  size_t line_ = 1;
};

}  // namespace

std::vector<TableRow> table_rows(std::string_view text, char separator) {
  if (text.find('\0') != std::string_view::npos)
    throw FileError("1: this is not text in UTF-8; save it as that");
  std::vector<TableRow> rows;
  for (Cells cells(without_mark(text), separator); cells.are_left();)
    if (TableRow row = cells.next_row(); !std::ranges::all_of(row.cells, &std::string::empty))
      rows.push_back(std::move(row));
  return rows;
}

}  // namespace twinlight
