// An input that is read on a thread of its own, and again whenever one of its files changes.
#pragma once

#include <condition_variable>
#include <thread>

#include "render/shot.h"
#include "scene/inspect.h"

namespace twinlight::viewer {

/// Its scene never changes, so that any thread may read it.
struct Document {
  std::filesystem::path path;
  Settings given;
  Shot shot;
  Bounds bounds;
};

class LiveInput {
 public:
  struct Reading {
    std::shared_ptr<const Document> document;  // null after a failure
    std::exception_ptr failure;
    std::vector<std::string> warnings;
    double milliseconds = 0;
  };

  /// It calls `wake` from its own thread when there is a reading to take.
  explicit LiveInput(std::function<void()> wake);

  /// Returns at once. What has not changed since the last reading is not read again.
  void open(std::filesystem::path path, Settings settings);
  /// The oldest that has not been taken.
  std::optional<Reading> take();

 private:
  struct Wish {
    std::filesystem::path path;
    Settings settings;
  };
  void run(const std::stop_token& stop);
  Reading read(const Wish& wish);

  std::function<void()> wake_;
  ReadCache cache_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Wish> next_;
  std::vector<Reading> readings_;
  std::jthread thread_;
};

}  // namespace twinlight::viewer
