#include "viewer/live_input.h"

#include <utility>

#include "core/stopwatch.h"

namespace twinlight::viewer {
namespace {

constexpr std::chrono::milliseconds kPollInterval(20);

}  // namespace

LiveInput::LiveInput(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void LiveInput::open(std::filesystem::path path, Settings settings) {
  const std::scoped_lock lock(mutex_);
  next_ = {std::move(path), std::move(settings)};
  changed_.notify_all();
}

std::optional<LiveInput::Reading> LiveInput::take() {
  const std::scoped_lock lock(mutex_);
  if (readings_.empty()) return std::nullopt;
  Reading oldest = std::move(readings_.front());
  readings_.erase(readings_.begin());
  return oldest;
}

LiveInput::Reading LiveInput::read(const Wish& wish) {
  const Stopwatch clock;
  Reading reading;
  const Warn warn = [&](const std::string& message) {
    if (wish.settings.strict) throw FileError(message);
    reading.warnings.push_back(message);
  };
  cache_.begin();
  try {
    Shot shot = load_shot(wish.path, wish.settings, warn, &cache_);
    const Bounds bounds = world_bounds(*shot.scene);
    reading.document =
        std::make_shared<Document>(Document{wish.path, wish.settings, std::move(shot), bounds});
    cache_.forget_unused();
  } catch (const std::exception&) {
    reading.failure = std::current_exception();
  }
  reading.milliseconds = clock.milliseconds();
  return reading;
}

void LiveInput::run(const std::stop_token& stop) {
  std::optional<Wish> wish;
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    const bool is_new = changed_.wait_for(lock, stop, kPollInterval, [&] { return next_.has_value(); });
    if (is_new) wish = std::exchange(next_, std::nullopt);
    lock.unlock();
    if (!is_new && !cache_.is_stale()) continue;
    Reading reading = read(*wish);
    // An editor may have been in the middle of writing.
    if (reading.failure) std::this_thread::sleep_for(2 * kPollInterval);
    if (reading.failure && cache_.is_stale()) continue;
    lock.lock();
    readings_.push_back(std::move(reading));
    lock.unlock();
    wake_();
  }
}

}  // namespace twinlight::viewer
