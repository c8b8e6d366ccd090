#include "viewer/pacing.h"

namespace twinlight::viewer {
namespace {

// Only a few, since each new size costs new buffers and shadow maps.
constexpr double kDivisors[] = {1, 1.5, 2, 3, 4, 6, 8, 12};
constexpr double kLongestStepMs = 1000;  // which is the most that a click waits

}  // namespace

Size DraftSize::of(Size full) const {
  const auto scaled = [&](int side) { return max_of(int(std::lround(side / kDivisors[level_])), 1); };
  return {scaled(full.width), scaled(full.height)};
}

void DraftSize::note(double milliseconds) {
  const double at_full_size = milliseconds * std::pow(kDivisors[level_], 2);
  const auto expected = [&](size_t level) { return at_full_size / std::pow(kDivisors[level], 2); };
  // The margins keep it from going back and forth.
  if (level_ > 0 && expected(level_ - 1) < kDraftMs) --level_;
  while (level_ + 1 < std::size(kDivisors) && expected(level_) > 1.5 * kDraftMs) ++level_;
}

SampleStep step_after(u32 done, u32 wanted, double ms_so_far) {
  if (done == 0) return {0, 1};
  const double fitting = clamp_to(ms_so_far / 2, kDraftMs, kLongestStepMs) * done / max_of(ms_so_far, 1e-3);
  return {done, done + u32(clamp_to<double>(fitting, 1, wanted - done))};
}

}  // namespace twinlight::viewer
