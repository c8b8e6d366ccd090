#include "io/scene_file/suggest.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace twinlight::scene_file {
namespace {

// Levenshtein's, in which letter case is free.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < b.size(); ++i) {
      const size_t replaced = diagonal + size_t(std::tolower(u8(letter)) != std::tolower(u8(b[i])));
      diagonal = std::exchange(row[i + 1], std::min({replaced, row[i] + 1, row[i + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> meant_by(std::string_view wrong, const Names& names) {
  if (names.empty()) return std::nullopt;
  const auto distance = [&](std::string_view name) { return edit_distance(wrong, name); };
  const std::string_view nearest = *std::ranges::min_element(names, {}, distance);
  if (distance(nearest) > (max_of(wrong.size(), nearest.size()) + 1) / 2) return std::nullopt;
  return nearest;
}

std::string suggest(std::string_view wrong, const Names& names) {
  if (const auto meant = meant_by(wrong, names)) return fmt::format("did you mean \"{}\"?", *meant);
  return names.empty() ? "there are none" : fmt::format("choose from {}", fmt::join(names, ", "));
}

}  // namespace twinlight::scene_file
