// The bounded queue between rendering and writing: a few blocks of memory for pixels.
#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "io/files.h"

namespace twinlight::dataset {

class BlockPool {
 public:
  /// It goes back when the last owner lets go.
  using Block = std::shared_ptr<Bytes>;

  BlockPool(size_t count, size_t bytes) {
    for (size_t i = 0; i < count; ++i) blocks_.emplace_back(bytes);
    for (Bytes& block : blocks_) free_.push_back(&block);
  }

  size_t count() const { return blocks_.size(); }

  /// Waits until one is free.
  Block take() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return !free_.empty(); });
    Bytes* block = free_.back();
    free_.pop_back();
    return {block, [this](Bytes* own) { give_back(own); }};
  }

 private:
  void give_back(Bytes* block) {
    const std::scoped_lock lock(mutex_);
    free_.push_back(block);
    freed_.notify_one();
  }

  std::vector<Bytes> blocks_;
  std::vector<Bytes*> free_;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace twinlight::dataset
