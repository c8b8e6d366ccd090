#include "viewer/pacing.h"

#include <doctest/doctest.h>

namespace twinlight::test {

TEST_CASE("drafts settle at a size that keeps up") {
  constexpr Size kFull = {1920, 1080};
  for (const double whole_ms : {1.0, 60.0, 400.0, 4000.0}) {
    for (const bool is_fast : {false, true}) {
      viewer::DraftSize size(is_fast);
      const auto draft_ms = [&] { return whole_ms * std::pow(size.of(kFull).width / 1920.0, 2); };
      for (int i = 0; i < 8; ++i) size.note(draft_ms());
      const Size settled = size.of(kFull);
      CHECK(draft_ms() <= 1.5 * viewer::kDraftMs);
      CHECK((settled == kFull || draft_ms() > viewer::kDraftMs / 3));
      size.note(draft_ms());
      CHECK(size.of(kFull) == settled);
    }
  }
}

TEST_CASE("steps take every sample once, and none is longer than a second or one sample") {
  for (const double sample_ms : {0.01, 5.0, 3000.0}) {
    u32 done = 0;
    while (done < 1024) {
      const auto [first, end] = viewer::step_after(done, 1024, done * sample_ms);
      REQUIRE((first == done && end > first));
      REQUIRE((end - first) * sample_ms <= max_of(1000.0, sample_ms));
      done = end;
    }
    CHECK(done == 1024);
  }
}

}  // namespace twinlight::test
