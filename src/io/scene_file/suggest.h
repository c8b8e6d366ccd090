// What a misspelt name was meant to be.
#pragma once

#include <optional>

#include "io/scene_file/format.h"

namespace twinlight::scene_file {

/// The nearest of the names, if it is near enough.
std::optional<std::string_view> meant_by(std::string_view wrong, const Names& names);

/// The end of a message: that name, or else all of them.
std::string suggest(std::string_view wrong, const Names& names);

}  // namespace twinlight::scene_file
