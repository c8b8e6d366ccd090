#include "io/scene_file/suggest.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace twinlight::scene_file {
namespace {

// What other programs call a key or a type, and what it may be called here.
constexpr std::pair<std::string_view, std::string_view> kOtherWords[] = {
    {"cube", "box"},           {"directional", "sun"},    {"area", "rectangle"},
    {"position", "translate"}, {"position", "eye"},       {"location", "translate"},
    {"location", "position"},  {"translate", "position"}, {"translation", "translate"},
    {"rotation", "rotate"},    {"color", "material"},     {"base_color", "color"},
    {"look_at", "target"},     {"fov", "fov_y"},          {"samples", "spp"},
    {"resolution", "size"},    {"file", "path"},          {"strength", "intensity"}};

// Damerau and Levenshtein's, in which letter case is free.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto are_same = [&](size_t i, size_t j) {
    return std::tolower(u8(a[i - 1])) == std::tolower(u8(b[j - 1]));
  };
  std::vector<size_t> row(b.size() + 1), last = row, before_last = row;
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j - 1] + size_t(!are_same(i, j)), last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && are_same(i - 1, j) && are_same(i, j - 1))
        row[j] = min_of(row[j], before_last[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> meant_by(std::string_view wrong, const Names& names) {
  for (const auto& [theirs, ours] : kOtherWords)
    if (wrong == theirs && std::ranges::count(names, ours) > 0) return ours;
  if (names.empty()) return std::nullopt;
  const auto distance = [&](std::string_view name) { return edit_distance(wrong, name); };
  const std::string_view nearest = *std::ranges::min_element(names, {}, distance);
  if (distance(nearest) > max_of(wrong.size(), nearest.size()) / 3) return std::nullopt;
  return nearest;
}

std::string suggest(std::string_view wrong, const Names& names) {
  if (const auto meant = meant_by(wrong, names)) return fmt::format("did you mean \"{}\"?", *meant);
  return names.empty() ? "there are none" : fmt::format("choose from {}", fmt::join(names, ", "));
}

}  // namespace twinlight::scene_file
