#include "dataset/store/standing.h"

#include <fmt/core.h>

namespace twinlight::dataset {

std::optional<Outcome> standing_of(const Asset& asset, size_t group, const Store& store,
                                   const Outcome* reported) {
  const std::filesystem::path place = store.place_of(asset.name, group);
  const bool was_rendered = reported && !reported->source.path.empty(), is_packed = store.is_packed(group);
  Outcome now = was_rendered ? *reported : Outcome();
  now.input = as_utf8(asset.input);
  now.name = asset.name;
  now.reason = {};
  const auto failed = [&](std::string_view what_it_holds) {
    now.reason =
        fmt::format("{}: {} {}; delete that to render it anew", now.input, as_utf8(place), what_it_holds);
    return now;
  };

  if (!is_packed && !store.has(asset.name, group)) {
    // A line is written before its folder, so one without a line is someone else's.
    if (!was_rendered && exists(place) && !is_empty(place)) return failed("holds files that no batch made");
    return std::nullopt;
  }
  if (reported && !was_rendered && is_packed) return *reported;
  if (!was_rendered) {
    now.warnings = {as_utf8(place) + " was in no report, and is taken as it is"};
    return now;
  }
  const std::optional<Source> source = reported->source.as_found_in(asset.input);
  if (!source) return failed("was rendered from another file, or an older one");
  now.source = *source;
  return now;
}

}  // namespace twinlight::dataset
