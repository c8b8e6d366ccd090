// Values as people type them. Each function throws a UsageError that says what it expected.
#pragma once

#include <span>
#include <string_view>

#include "core/error.h"
#include "render/settings.h"

namespace twinlight {

/// From `low` to `high`, both included.
u32 parse_whole(std::string_view text, u32 low, u32 high);
double parse_number(std::string_view text, double low, double high);

/// Above 0 and below `limit`.
double parse_positive(std::string_view text, double limit = INFINITY);

/// The place of `text` among `words`.
size_t parse_word(std::string_view text, std::span<const std::string_view> words);

bool parse_switch(std::string_view text);
DVec3 parse_vector(std::string_view text);
Intrinsics parse_intrinsics(std::string_view text);
Size parse_size(std::string_view text);
DeviceChoice parse_device(std::string_view text);
EnvironmentChoice parse_environment(std::string_view text);
Background parse_background(std::string_view text);

/// parse(text), with the option's flag and the text added to its complaint.
template <class Parse>
auto parse_as_option(const std::string& flag, std::string_view text, Parse parse) {
  try {
    return parse(text);
  } catch (const UsageError& error) {
    throw UsageError(flag + ": " + error.what() + ", got '" + std::string(text) + "'");
  }
}

}  // namespace twinlight
