#include "viewer/pane.h"

#include <utility>

#include "render/device_choice.h"

namespace twinlight::viewer {
namespace {

// After a motion, a slow picture starts only once the hand has stopped for this long.
constexpr std::chrono::milliseconds kRest(120);

}  // namespace

Pane::Pane(FrameSink& sink, int threads, std::function<void()> wake)
    : sink_(sink),
      threads_(threads),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Pane::order(Order order) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(light_number_, order.light_number) != order.light_number) is_outdated_ = true;
  next_ = std::move(order);
  changed_.notify_all();
}

void Pane::pick(Click click) {
  const std::scoped_lock lock(mutex_);
  clicks_.push_back(click);
  changed_.notify_all();
}

Pane::News Pane::take_news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

void Pane::work(const std::stop_token& stop, const std::optional<Order>& order,
                const std::vector<Click>& clicks) {
  if (order &&
      (!order->document || order->device.kind != device_.kind || order->device.index != device_.index))
    painter_.reset();
  if (order && order->document && !painter_)
    painter_.emplace(choose_device(device_ = order->device), threads_, sink_);
  if (!painter_) return;
  painter_->time_stages(times_stages_);
  if (order)
    painter_->begin(*order);
  else if (clicks.empty())
    painter_->refine([&](double /*share*/) { return !is_outdated_ && !stop.stop_requested(); });
  for (const Click& click : clicks) {
    const Pick pick = painter_->pick(click.pointer);
    const std::scoped_lock lock(mutex_);
    news_.picks.emplace_back(click, pick);
  }
}

void Pane::run(const std::stop_token& stop) {
  sink_.attach();
  for (bool was_moving = false;;) {
    std::unique_lock lock(mutex_);
    const auto has_wish = [&] { return next_ || !clicks_.empty(); };
    if (!painter_ || painter_->is_finished())
      changed_.wait(lock, stop, has_wish);
    else if (was_moving)
      changed_.wait_for(lock, stop, kRest, has_wish);
    if (stop.stop_requested()) break;
    const std::optional<Order> order = std::exchange(next_, std::nullopt);
    const std::vector<Click> clicks = std::exchange(clicks_, {});
    is_outdated_ = false;
    was_moving = order && order->is_moving;
    lock.unlock();
    try {
      work(stop, order, clicks);
    } catch (const std::exception&) {
      painter_.reset();
      lock.lock();
      news_.failure = std::current_exception();
      lock.unlock();
    }
    wake_();
  }
  sink_.detach();
  painter_.reset();
}

}  // namespace twinlight::viewer
