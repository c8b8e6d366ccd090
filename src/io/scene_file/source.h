// One parsed TOML file, and the faults that are found in it.
#pragma once

#include <toml++/toml.h>

#include <map>
#include <set>

#include "io/files.h"
#include "io/input.h"
#include "io/scene_file/format.h"

namespace twinlight::scene_file {

class Source {
 public:
  /// Checks the whole file against the format. Throws FileError only if it cannot be read at all.
  explicit Source(std::filesystem::path path);
  /// One table of the format, from no file. Its places are empty.
  Source(std::string_view text, std::string_view table);

  const std::filesystem::path& path() const { return path_; }
  const toml::table& root() const { return root_; }
  /// False if it is broken TOML, or of an unknown version.
  bool is_readable() const { return is_sound(root_); }
  /// Whether it has its declared type. Its members may not.
  bool is_sound(const toml::node& node) const { return !unsound_.contains(&node); }

  /// As file:line:column.
  std::string place_of(toml::source_position position) const;
  void note(toml::source_position position, std::string_view message);
  /// Those of another file, which is named at this position.
  void note(toml::source_position position, const SceneFileFaults& faults);
  /// Makes it unsound. The message is empty if the cause has been noted.
  void refuse(const toml::node& node, std::string_view message);
  std::vector<SceneFileFault> faults() const;

 private:
  void parse(std::string_view text, std::string_view table);
  void check_version();

  std::filesystem::path path_;
  Bytes bytes_;
  std::vector<std::string_view> lines_;  // once there is a fault
  toml::table root_;
  std::multimap<toml::source_position, SceneFileFault> faults_;
  std::set<const toml::node*> unsound_;
};

/// Notes every way in which the value of this key differs from its declaration.
void check_value(const toml::node& node, std::string_view key, const Type& type, Source& source);

/// The alternative that the value is meant as, or the type itself if it has none. Null if none is of its
/// kind.
const Type* type_meant_by(const toml::node& node, const Type& type);

}  // namespace twinlight::scene_file
