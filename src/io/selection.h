// The choices that an input may offer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/portable.h"

namespace twinlight {

/// Each wish is a name, or a number from 1. A model follows the first that it can.
struct Selection {
  std::vector<std::string> variants, animations;
  bool plays = false;  // failing those, the first clip; otherwise a model keeps its stored pose
};

std::optional<u32> find_named(const std::vector<std::string>& names, const std::string& wanted);

std::optional<u32> chosen_variant(const std::vector<std::string>& names, const Selection& selection);

/// "all" stands for every clip, unless one has that name.
std::vector<u32> chosen_clips(const std::vector<std::string>& names, const Selection& selection);

/// For a message: the names in quotes, with a number for each empty one.
std::string list_of_choices(const std::vector<std::string>& names);

}  // namespace twinlight
