// A dataset's folder: what is in it, and how an asset gets there whole.
#pragma once

#include "dataset/recipe/recipe.h"
#include "dataset/store/draft.h"

namespace twinlight::dataset {

/// Whether the batch may keep a file of its own under this name.
bool is_reserved_name(std::string_view name);

/// An asset belongs to a group, whose tar is packed from a piece for each. Without tars, groups mean nothing.
class Store {
 public:
  Store(std::filesystem::path folder, const Recipe& recipe);

  const std::filesystem::path& folder() const { return folder_; }
  std::string tar_name(size_t group) const;
  /// What holds the asset when all is done.
  std::filesystem::path place_of(const std::string& name, size_t group) const;

  /// Whether the group's tar is finished, whichever of its assets failed.
  bool is_packed(size_t group) const;
  /// Whether the asset is finished, as a folder or as a piece.
  bool has(const std::string& name, size_t group) const;

  /// Whether the folder has nothing in it but a batch's own lists and drafts.
  bool is_unused() const;

  /// For a Package to fill.
  Draft begin(const std::string& name, size_t group) const;
  void finish(Draft& draft) const;

  /// Joins those of the pieces that exist, unless it is packed, and removes them. Without any, there is no
  /// tar.
  void pack(size_t group, std::span<const std::string> names) const;

 private:
  std::filesystem::path pieces_of(size_t group) const;

  std::filesystem::path folder_;
  std::string last_file_;
  bool has_tars_;
};

}  // namespace twinlight::dataset
