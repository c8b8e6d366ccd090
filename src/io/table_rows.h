// The rows of a CSV file (RFC 4180), or the lines of a list.
#pragma once

#include <string>
#include <vector>

namespace twinlight {

struct TableRow {
  size_t line;  // on which it starts, from 1
  std::vector<std::string> cells;
};

/// Blanks around a cell are dropped, and so are rows with nothing in them. With '\n' as the separator, each
/// line is one cell. Throws a FileError that starts with the line's number.
std::vector<TableRow> table_rows(std::string_view text, char separator);

}  // namespace twinlight
