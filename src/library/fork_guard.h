// Lets a process that has rendered be forked.
#pragma once

namespace twinlight {

/// One exists during each call into the library. A fork between calls first ends the library's threads. After
/// any other, making one throws DeviceError in the child, which might otherwise hang.
class ForkGuard {
 public:
  ForkGuard();
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
  ~ForkGuard();

  static bool is_safe();
};

}  // namespace twinlight
