// Files that a test makes, and checks on what comes of them.
#pragma once

#include <doctest/doctest.h>

#include <fstream>
#include <random>

#include "io/files.h"
#include "io/load_scene.h"

namespace twinlight::test {

namespace fs = std::filesystem;

class Scratch {
 public:
  Scratch() { fs::create_directories(folder_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  fs::path operator/(const fs::path& name) const { return folder_ / name; }
  fs::path write(const fs::path& name, std::string_view content) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << content;
    return folder_ / name;
  }
  auto entry_count() const { return std::distance(fs::directory_iterator(folder_), {}); }

 private:
  fs::path folder_ = fs::temp_directory_path() / ("twinlight-test-" + std::to_string(std::random_device()()));
};

inline std::string content_of(const fs::path& path) { return std::string(as_text(read_file(path).span())); }

struct Loaded : Scene {
  std::vector<std::string> warnings;

  explicit Loaded(const fs::path& path, const Selection& selection = {}) {
    Scene::operator=(
        load_scene(path, [&](const std::string & warning) { warnings.push_back(warning); }, selection));
  }
};

template <class Vector>
bool is_near(Vector a, std::type_identity_t<Vector> b, double tolerance = 1e-6) {
  return glm::distance(a, b) <= tolerance;
}

inline Loaded load_text(std::string_view text) { return Loaded(Scratch().write("s.toml", text)); }

/// Everywhere.
inline std::string replaced(std::string text, std::string_view old, std::string_view with) {
  REQUIRE(text.find(old) != std::string::npos);
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
    text.replace(at, old.size(), with);
  return text;
}

}  // namespace twinlight::test

#define CHECK_FILE_ERROR(expression, part) \
  CHECK_THROWS_WITH_AS(expression, doctest::Contains(part), twinlight::FileError)
