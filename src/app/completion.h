// The command line, as a shell's completion needs to know it.
#pragma once

#include <string>
#include <vector>

#include "app/commands.h"

namespace twinlight {

struct OptionOutline {
  std::vector<std::string> flags;  // with their dashes
  std::string hint;                // the form of its value; empty for a switch
  std::string help;
};

struct CommandOutline {
  std::string name, help;
  std::string operand_hint;  // empty if it takes none
  std::vector<OptionOutline> options;
};

struct ProgramOutline {
  std::vector<OptionOutline> options;
  std::vector<CommandOutline> commands;
};

inline constexpr const char* kShellsHint = "bash|zsh|fish";

ExitCode run_completion(const std::string& shell, const ProgramOutline& program);

}  // namespace twinlight
