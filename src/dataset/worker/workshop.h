// One device, shared by the threads that each take an asset from its file to its package. While one has the
// device the others load and write, which is all the overlap there is.
#pragma once

#include "dataset/recipe/staging.h"
#include "dataset/worker/block_pool.h"
#include "dataset/worker/messages.h"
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
  double render(std::shared_ptr<Scene> scene, std::span<const DatasetView> views, ViewWriter& writer,
                const Signal& signal);
  void show(std::shared_ptr<Scene> scene);

  const Recipe& recipe_;
  BlockLayout layout_;
  BlockPool blocks_;

  std::mutex device_mutex_;
  std::optional<Environment> shared_environment_;  // until the first scene takes it
  Renderer renderer_;
  std::shared_ptr<Scene> shown_;
};

}  // namespace twinlight::dataset
