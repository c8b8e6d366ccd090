#include "io/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace twinlight {

std::optional<u32> find_named(const std::vector<std::string>& names, const std::string& wanted) {
  if (const auto named = std::ranges::find(names, wanted); named != names.end()) return named - names.begin();
  for (u32 i = 0; i < names.size(); ++i)
    if (wanted == std::to_string(i + 1)) return i;
  return std::nullopt;
}

std::optional<u32> chosen_variant(const std::vector<std::string>& names, const Selection& selection) {
  for (const std::string& wish : selection.variants)
    if (const std::optional<u32> found = find_named(names, wish)) return found;
  return std::nullopt;
}

std::vector<u32> chosen_clips(const std::vector<std::string>& names, const Selection& selection) {
  std::vector<u32> all(names.size());
  std::iota(all.begin(), all.end(), 0);
  for (const std::string& wish : selection.animations) {
    if (const std::optional<u32> found = find_named(names, wish)) return {*found};
    if (wish == "all") return all;
  }
  all.resize(selection.plays && !names.empty());
  return all;
}

std::string list_of_choices(const std::vector<std::string>& names) {
  std::vector<std::string> choices;
  choices.reserve(names.size());
  for (const std::string& name : names)
    choices.push_back(name.empty() ? std::to_string(choices.size() + 1) : "'" + name + "'");
  return names.empty() ? "none" : fmt::to_string(fmt::join(choices, ", "));
}

}  // namespace twinlight
