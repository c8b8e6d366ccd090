#include "dataset/assets/read_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "io/files.h"
#include "io/table_rows.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

// Spreadsheets in much of the world write semicolons.
char separator_of(std::string_view text) {
  const std::string_view header =
      text.substr(0, text.find_first_of("\r\n", text.find_first_not_of(" \r\n\xef\xbb\xbf")));
  const size_t place = header.find_first_of(",;\t");
  return place == std::string_view::npos ? ',' : header[place];
}

std::optional<size_t> column_of(const TableRow& header, std::string_view name) {
  const auto is_it = [&](const std::string& cell) { return lower_case(cell) == name; };
  if (std::ranges::count_if(header.cells, is_it) > 1)
    throw FileError(fmt::format("{}: two columns are called '{}'", header.line, name));
  const auto found = std::ranges::find_if(header.cells, is_it);
  return found == header.cells.end() ? std::nullopt : std::optional(found - header.cells.begin());
}

std::vector<Asset> read_table(std::string_view text, const fs::path& list, size_t& without_file) {
  const std::vector<TableRow> rows = table_rows(text, separator_of(text));
  if (rows.empty()) return {};
  const TableRow& header = rows.front();
  const bool is_of_trellis = !column_of(header, "path");
  const std::optional<size_t> path = column_of(header, is_of_trellis ? "local_path" : "path");
  std::optional<size_t> name = column_of(header, is_of_trellis ? "sha256" : "name");
  if (!name) name = column_of(header, is_of_trellis ? "name" : "sha256");
  if (!path)
    throw FileError(fmt::format(
        "{}: the first row must name the columns: path and name, or local_path and sha256", header.line));

  std::vector<Asset> assets;
  for (const auto& [line, cells] : std::span(rows).subspan(1)) {
    const auto cell = [&own = cells](std::optional<size_t> column) {
      return column && *column < own.size() ? own[*column] : "";
    };
    if (cells.size() > header.cells.size() &&
        !std::all_of(cells.begin() + header.cells.size(), cells.end(), std::mem_fn(&std::string::empty)))
      throw FileError(fmt::format(
          "{}: the row has more cells than the first; put quotes around a cell that holds the separator",
          line));
    if (!cell(path).empty())
      assets.push_back({cell(path), cell(name), fmt::format("{}:{}", list.string(), line)});
    else if (is_of_trellis)
      ++without_file;
    else
      throw FileError(fmt::format("{}: the path is empty", line));
  }
  return assets;
}

std::vector<Asset> read_lines(std::string_view text) {
  std::vector<Asset> assets;
  for (const TableRow& row : table_rows(text, '\n'))
    if (!row.cells.front().starts_with('#')) assets.push_back({row.cells.front()});
  return assets;
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path with_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

// The first relative path that leads anywhere decides for all.
fs::path start_of_paths(const std::vector<Asset>& assets, const fs::path& list) {
  for (const Asset& asset : assets)
    for (const fs::path& start : {list.parent_path(), fs::path()})
      if (asset.input.is_relative() && is_present(start / with_slashes(asset.input))) return start;
  return list.parent_path();
}

}  // namespace

std::vector<Asset> read_list(const fs::path& list, const Warn& warn) {
  std::ifstream file(list == "-" ? "/dev/stdin" : list);  // which may be a pipe
  if (!file || fs::is_directory(list))
    throw FileError(list.string() + ": " + std::generic_category().message(file ? EISDIR : errno));
  const std::string text(std::istreambuf_iterator<char>(file), {});
  std::vector<Asset> assets;
  size_t without_file = 0;
  try {
    assets = ending_of(list) == ".csv" || ending_of(list) == ".tsv" ? read_table(text, list, without_file)
                                                                    : read_lines(text);
  } catch (const FileError& error) {
    throw FileError(list.string() + ":" + error.what());
  }
  if (without_file > 0)
    warn(fmt::format("{}: rows without a local_path are left out: {}", list.string(), without_file));

  const fs::path start = start_of_paths(assets, list);
  for (Asset& asset : assets) {
    const bool is_from_windows =
        asset.input.native().find('\\') != std::string::npos && !is_present(start / asset.input);
    asset.input = start / (is_from_windows ? with_slashes(asset.input) : asset.input);
  }
  return assets;
}

}  // namespace twinlight::dataset
