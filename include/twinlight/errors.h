// Failures that a user can cause. Each message is one line that names the file, the place and the cause.
#pragma once

#include <stdexcept>

namespace twinlight {

/// A file that is missing, broken or past a limit, or that cannot be written.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An option or argument with a value that makes no sense.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A device that is absent, has failed or is out of memory.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace twinlight
