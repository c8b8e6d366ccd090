// The one declaration of the options: their names, their help, and how their text changes Settings.
#pragma once

#include <span>
#include <string_view>

#include "render/settings.h"

namespace twinlight {

struct Option {
  std::string_view name;  // without dashes
  std::string_view hint;  // the form of the value; empty for a switch, whose bare name means "true"
  std::string_view help;
  void (*parse)(Settings& settings, std::string_view text);
  std::string_view rivalry = {};  // options that share one say the same thing in different ways

  std::string flag() const { return "--" + std::string(name); }

  /// Throws UsageError, with the option's name and what it takes.
  void apply(Settings& settings, std::string_view text) const;
};

struct OptionGroup {
  std::string_view title;
  std::span<const Option> options;
};

std::span<const OptionGroup> option_groups();

/// Throws UsageError if there is none of that name.
const Option& find_option(std::string_view name);

/// Applies those of an input's options that the settings leave open.
Settings with_defaults(Settings settings, std::span<const std::pair<std::string, std::string>> options);

/// As the options spell them.
std::string_view name_of(Mode mode);
std::string_view name_of(ToneMap tone_map);
std::string_view name_of(Pass pass);

}  // namespace twinlight
