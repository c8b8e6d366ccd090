// Failures that a user can cause. Each message is one line that names the file, the place and the cause.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace twinlight {

/// A file that is missing, broken or past a limit.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A file that could not be written, which says nothing against the input.
struct WriteError : FileError {
  WriteError(const std::string& path, const std::string& cause)
      : FileError(path + ": cannot write: " + cause) {}
};

/// An option or argument with a value that makes no sense.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A device that is absent, has failed or is out of memory.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Receives a problem that does not stop the work. It is called from one thread at a time, and may throw.
using Warn = std::function<void(const std::string& message)>;

}  // namespace twinlight
