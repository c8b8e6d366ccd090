// Public models and environments, which are not part of the repository.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>

namespace twinlight::test {

inline const char* data_folder() { return std::getenv("TWINLIGHT_DATA"); }

inline std::filesystem::path data_file(const std::filesystem::path& name) { return data_folder() / name; }

}  // namespace twinlight::test

/// Starts a test that reads data_file(). Without the data, it says so and ends the test.
#define REQUIRE_DATA()                             \
  if (!twinlight::test::data_folder()) {           \
    MESSAGE("skipped: TWINLIGHT_DATA is not set"); \
    return;                                        \
  }
