// Arguments as people type them, made fit for the parser.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace twinlight {

/// The form of an option's value, which is empty for a switch. Nothing if the word is not an option.
using HintOf = std::function<std::optional<std::string>(const std::string& word)>;

/// Joins a switch to a value that follows it. Throws UsageError for an option that lacks its value, or whose
/// numbers are separated by blanks.
std::vector<std::string> tidy_arguments(std::span<const std::string> words, const HintOf& hint_of);

}  // namespace twinlight
