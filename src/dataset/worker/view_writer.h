// From the pixels of some views to their files.
#pragma once

#include <atomic>

#include "dataset/recipe/recipe.h"
#include "dataset/store/package.h"
#include "render/renderer.h"

namespace twinlight::dataset {

/// How the views of one call to the renderer lie in a block: pass by pass, and in each view by view.
class BlockLayout {
 public:
  BlockLayout(const Recipe& recipe, DeviceKind device);

  /// Those of the recipe, and one that is 0 just where nothing is hit.
  PassSet passes() const;
  u32 most_views() const { return most_views_; }
  size_t bytes() const { return view_bytes_ * most_views_; }

  void download(Renderer& renderer, u8* block) const;
  Pixels pixels(u8* block, Pass pass, u32 view) const;
  bool is_empty(u8* block, u32 view) const;

 private:
  Size size_;
  std::map<Pass, size_t> bytes_before_;  // in a block of one view
  Pass witness_ = Pass::id;
  size_t view_bytes_ = 0;
  u32 most_views_;
};

/// For one asset. Several threads may use it at once.
class ViewWriter {
 public:
  /// The pictures take the package's places from `first_place` on.
  ViewWriter(const Recipe& recipe, const BlockLayout& layout, std::span<const DatasetView> views,
             Package& package, size_t first_place)
      : recipe_(recipe), layout_(layout), views_(views), package_(package), first_place_(first_place) {}

  /// On all threads. It changes the pixels. Throws FileError.
  void write(u8* block, u32 first_view, u32 count);

  size_t end_place() const { return first_place_ + views_.size() * recipe_.passes.size(); }
  u32 empty_views() const { return empty_views_; }
  double seconds() const { return seconds_; }

 private:
  void write_picture(const Pixels& pixels, u32 view, size_t pass_number);

  const Recipe& recipe_;
  const BlockLayout& layout_;
  std::span<const DatasetView> views_;
  Package& package_;
  size_t first_place_;
  std::atomic<u32> empty_views_ = 0;
  std::atomic<double> seconds_ = 0;
};

}  // namespace twinlight::dataset
