// Which files a model may name. It may come from a stranger, and what it reads ends up in the output.
#pragma once

#include <filesystem>
#include <vector>

namespace twinlight {

class Reach {
 public:
  static constexpr const char* kBeyond =
      "lies outside the model's folder; to allow it, set TWINLIGHT_ASSET_ROOT to a folder above it";

  /// For the user's own scene files.
  static Reach everywhere() { return Reach(); }
  /// Its folder and all below, the pictures in the usual folders near that, and TWINLIGHT_ASSET_ROOT.
  explicit Reach(const std::filesystem::path& model);

  /// Whether it is a regular file that lies within reach, once all links are followed.
  bool has(const std::filesystem::path& file) const;
  /// Throws FileError, without the file's name, if there is a regular file that is out of reach.
  void refuse_if_beyond(const std::filesystem::path& file) const;

 private:
  Reach() : roots_{"/"} {}

  std::vector<std::filesystem::path> roots_, above_;
};

}  // namespace twinlight
