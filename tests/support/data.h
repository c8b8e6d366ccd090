// Public models and environments, which are not part of the repository.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>

namespace twinlight::test {

inline const char* data_folder() { return std::getenv("TWINLIGHT_DATA"); }

/// For a test that reads data_file(): TEST_CASE("..." * needs_data()). Without the data, it is skipped.
inline doctest::skip needs_data() { return doctest::skip(data_folder() == nullptr); }

inline std::filesystem::path data_file(const std::filesystem::path& name) { return data_folder() / name; }

}  // namespace twinlight::test
