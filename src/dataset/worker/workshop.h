// One device, shared by the threads that each take an asset from its file to its package. While some render,
// the others load and write.
#pragma once

#include "dataset/recipe/staging.h"
#include "dataset/worker/messages.h"
#include "dataset/worker/pool.h"
#include "dataset/worker/view_writer.h"

namespace twinlight::dataset {

class Workshop {
 public:
  /// Hears that an asset is working or waiting, and what share of it is rendered.
  using Signal = std::function<void(Notice::Kind, double)>;

  /// Throws DeviceError, or FileError for the environment.
  Workshop(const Recipe& recipe, const DeviceInfo& device, int threads);

  /// Fills the order's draft, and the notice with what there is to tell.
  void make(const Order& order, const Signal& signal, Notice& notice);

 private:
  // A renderer with its last scene. A GPU may have several, so that one's copies overlap another's kernels.
  struct Easel {
    Easel(const Recipe& recipe, const DeviceInfo& device, int threads);
    void show(std::shared_ptr<Scene> scene);

    std::optional<Environment> environment;  // that all assets share, until the first scene takes it
    Renderer renderer;
    std::shared_ptr<Scene> shown;
  };

  double render(std::shared_ptr<Scene> scene, std::span<const DatasetView> views, ViewWriter& writer,
                const Signal& signal);

  const Recipe& recipe_;
  BlockLayout layout_;
  Pool<Bytes> blocks_;
  Pool<Easel> easels_;
};

}  // namespace twinlight::dataset
