// How much of a picture to render at a time, so that the window keeps up.
#pragma once

#include "render/settings.h"

namespace twinlight::viewer {

/// About 30 frames a second.
inline constexpr double kDraftMs = 33;

/// Finds the resolution at which drafts take their time, from those before.
class DraftSize {
 public:
  explicit DraftSize(bool is_fast) : level_(is_fast ? 0 : 4) {}

  Size of(Size full) const;
  void note(double milliseconds);

 private:
  size_t level_;
};

/// The samples to add next. Steps start short, and grow as each makes less of a difference.
SampleStep step_after(u32 done, u32 wanted, double ms_so_far);

}  // namespace twinlight::viewer
