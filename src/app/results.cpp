#include "app/results.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/console.h"

namespace twinlight {

void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::string time_text(double milliseconds) {
  return fmt::format("{:.{}f}", milliseconds, milliseconds < 10 ? 3 : 1);
}

void print_table(const std::vector<Row>& rows, size_t text_columns) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]), padding(widths[i] - row[i].size(), ' ');
      line += (i < text_columns ? cell + padding : padding + cell) + "  ";
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

}  // namespace twinlight
