// A few things that threads take turns with. Blocks of pixels in one are the bounded queue before writing.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace twinlight::dataset {

template <class T>
class Pool {
 public:
  /// Each is made from the arguments.
  explicit Pool(size_t count, const auto&... arguments) {
    for (size_t i = 0; i < count; ++i) free_.push_back(&all_.emplace_back(arguments...));
  }

  size_t count() const { return all_.size(); }

  /// Waits until one is free. It goes back when the last owner lets go.
  std::shared_ptr<T> take() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return !free_.empty(); });
    T* one = free_.back();
    free_.pop_back();
    return {one, [this](T* own) { give_back(own); }};
  }

 private:
  void give_back(T* one) {
    const std::scoped_lock lock(mutex_);
    free_.push_back(one);
    freed_.notify_one();
  }

  std::deque<T> all_;
  std::vector<T*> free_;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace twinlight::dataset
