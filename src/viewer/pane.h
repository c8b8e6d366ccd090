// A thread that keeps one picture up to date, and sleeps when that is finished.
#pragma once

#include <atomic>

#include "viewer/painter.h"

namespace twinlight::viewer {

/// No call waits for a frame.
class Pane {
 public:
  struct Click {
    DVec2 pointer;  // a share of the picture's width and height
    bool sets_pivot = false;
  };
  struct News {
    std::vector<std::pair<Click, Pick>> picks;
    std::exception_ptr failure;
  };

  /// It calls `wake` from its own thread when it has news or a frame. The sink must outlive it.
  Pane(FrameSink& sink, int threads, std::function<void()> wake);

  /// Replaces any earlier one. Without a document, the pane rests.
  void order(Order order);
  void pick(Click click);
  void time_stages(bool enabled) { times_stages_ = enabled; }
  News take_news();

 private:
  void run(const std::stop_token& stop);
  void work(const std::stop_token& stop, const std::optional<Order>& order, const std::vector<Click>& clicks);

  FrameSink& sink_;
  int threads_;
  std::function<void()> wake_;
  std::atomic<bool> times_stages_ = false, is_outdated_ = false;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Order> next_;
  u64 light_number_ = 0;
  std::vector<Click> clicks_;
  News news_;

  // The thread's own.
  std::optional<Painter> painter_;
  DeviceChoice device_;
  std::jthread thread_;
};

}  // namespace twinlight::viewer
