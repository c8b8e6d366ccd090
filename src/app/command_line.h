// From the program's arguments to a command.
#pragma once

#include "app/commands.h"

namespace twinlight {

/// Runs the command that the arguments name, or prints the help. Throws UsageError, and what the command
/// does.
ExitCode run_command_line(int argc, const char* const* argv);

}  // namespace twinlight
