// How problems are told.
#pragma once

#include <twinlight/errors.h>

#include <functional>
#include <string>

namespace twinlight {

/// A file that could not be written, which says nothing against the input.
struct WriteError : FileError {
  WriteError(const std::string& path, const std::string& cause)
      : FileError(path + ": cannot write: " + cause) {}
};

/// Receives a problem that does not stop the work. It is called from one thread at a time, and may throw.
using Warn = std::function<void(const std::string& message)>;

}  // namespace twinlight
