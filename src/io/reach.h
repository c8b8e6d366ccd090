// Which files a model may name. It may come from a stranger, and what it reads ends up in the output.
#pragma once

#include <filesystem>
#include <vector>

namespace twinlight {

class Reach {
 public:
  /// For the user's own scene files.
  static Reach everywhere() { return Reach(); }
  /// Its folder and all below, the usual folders of textures beside that, and TWINLIGHT_ASSET_ROOT.
  explicit Reach(const std::filesystem::path& model);

  /// Whether it is a regular file that lies within reach, once all links are followed.
  bool has(const std::filesystem::path& file) const;
  /// Throws FileError, without the file's name, if there is a regular file that is out of reach.
  void refuse_if_beyond(const std::filesystem::path& file) const;

 private:
  Reach() : roots_{"/"} {}

  std::vector<std::filesystem::path> roots_;
  std::filesystem::path above_;
};

}  // namespace twinlight
