#include "dataset/crew.h"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>

namespace twinlight::dataset {
namespace {

using Kind = Notice::Kind;

constexpr int kWatchMs = 50, kMostFailedStarts = 3;
constexpr double kLongestStartSeconds = 600;  // a driver may have to compile the kernels

}  // namespace

Crew::Crew(Rules rules, Client client) : rules_(std::move(rules)), client_(std::move(client)) {
  for (const auto& [device, command] : rules_.commands) {
    workers_.emplace_back().device = device;
    start(workers_.back());
  }
  while (!std::ranges::all_of(workers_, &Worker::is_ready)) step();
}

bool Crew::has_worker_on(const std::string& device) const {
  return std::ranges::count(workers_, device, &Worker::device) > 0;
}

bool Crew::has_work() const {
  return !queue_.empty() || std::ranges::any_of(workers_, [](const Worker& worker) {
    return !worker.jobs.empty() || !worker.suspects.empty();
  });
}

double Crew::shares_in_progress() const {
  double sum = 0;
  for (const Worker& worker : workers_)
    for (const auto& [asset, job] : worker.jobs) sum += job.share_done;
  return sum;
}

void Crew::step(int also_watched) {
  // An asset at a time for each, so that a few assets reach all devices.
  for (size_t round = 0; round < rules_.assets_at_once; ++round)
    for (Worker& worker : workers_) hand_out(worker);
  std::vector<pollfd> sockets;
  for (const Worker& worker : workers_) sockets.push_back({worker.process->socket(), POLLIN});
  sockets.push_back({also_watched, POLLIN});
  poll(sockets.data(), sockets.size(), kWatchMs);
  for (auto socket = sockets.begin(); Worker& worker : workers_)
    if (socket++->revents != 0) listen(worker);
  leave_out_unfit();

  if (since_watch_.milliseconds() < kWatchMs) return;
  // A longer gap is the batch's own, as when it was suspended.
  const double seconds = std::min(std::exchange(since_watch_, {}).milliseconds(), 4.0 * kWatchMs) / 1000;
  for (Worker& worker : workers_) watch_time(worker, seconds);
  leave_out_unfit();
  watch_memory();
}

void Crew::start(Worker& worker) const {
  worker.is_ready = worker.is_trying_suspect = false;
  worker.starting_seconds = 0;
  worker.orders_given = 0;
  worker.process.emplace(rules_.commands.at(worker.device));
}

void Crew::hand_out(Worker& worker) {
  const bool has_suspect = !worker.suspects.empty();
  const size_t most = has_suspect || worker.is_trying_suspect ? 1 : rules_.assets_at_once;
  std::deque<size_t>& source = has_suspect ? worker.suspects : queue_;
  if (!worker.is_ready || worker.jobs.size() >= most || source.empty()) return;
  const size_t asset = source.front();
  source.pop_front();
  worker.is_trying_suspect = has_suspect;
  ++worker.orders_given;
  const Job& job = worker.jobs.emplace(asset, Job{client_.begin(asset)}).first->second;
  const Asset& found = client_.find(asset);
  send_order(worker.process->socket(), {asset, found.input, found.name, job.draft.path()});
}

void Crew::listen(Worker& worker) {
  const std::optional<Notice> notice = receive_notice(worker.process->socket());
  if (!notice) return restart(worker, worker.process->stop());
  switch (notice->kind) {
    case Kind::ready:
      if (notice->recipe_checksum != rules_.recipe_checksum)
        throw FileError("the file of --cameras or --env has changed during the run");
      worker.is_ready = true;
      worker.failed_starts = 0;
      break;
    case Kind::working:
    case Kind::waiting: {
      Job& job = worker.jobs.at(notice->asset);
      job.silent_seconds = 0;
      job.share_done = notice->share_done;
      job.is_loading = false;
      job.is_waiting = notice->kind == Kind::waiting;
      break;
    }
    case Kind::done:
    case Kind::failed:
      return end(worker, *notice);
    case Kind::broken:
      if (worker.is_ready) return restart(worker, notice->reason);
      worker.unfit = worker.device + ": " + notice->reason;
      break;
    case Kind::cannot_go_on:
      throw FileError(notice->reason);
  }
}

void Crew::watch_time(Worker& worker, double seconds) {
  if (!worker.is_ready) worker.starting_seconds += seconds;
  if (worker.starting_seconds > kLongestStartSeconds)
    worker.unfit = fmt::format("{} has not started after {:.0f} s", worker.device, worker.starting_seconds);
  std::vector<size_t> silent;
  bool is_overdue = false;
  for (auto& [asset, job] : worker.jobs) {
    if (!job.is_waiting) job.silent_seconds += seconds;
    if (job.silent_seconds > rules_.timeout_seconds / 2) silent.push_back(asset);
    is_overdue |= job.silent_seconds > rules_.timeout_seconds;
  }
  if (!is_overdue) return;
  const std::string reason =
      fmt::format("it made no progress for {} s; see --timeout", rules_.timeout_seconds);
  // Trying it again would take as long, and neither the device nor the disk can be to blame.
  if (silent.size() == 1 && worker.jobs.at(silent.front()).is_loading) {
    worker.process->stop();
    fail(worker, silent.front(), reason);
    for (const auto& [asset, job] : worker.jobs) queue_.push_front(asset);
    worker.jobs.clear();
  }
  restart(worker, reason);
}

void Crew::watch_memory() {
  u64 total = 0, most = 0;
  Worker* largest = nullptr;
  for (Worker& worker : workers_) {
    const u64 bytes = worker.process->resident_bytes();
    total += bytes;
    if (bytes > most && !worker.jobs.empty()) {
      most = bytes;
      largest = &worker;
    }
  }
  if (largest && total > rules_.memory_bytes)
    restart(*largest, fmt::format("it took more than {:.3g} GB of memory; see --memory-limit",
                                  double(rules_.memory_bytes) / 1e9));
}

void Crew::leave_out_unfit() {
  for (auto worker = workers_.begin(); worker != workers_.end();) {
    if (worker->unfit.empty()) {
      ++worker;
      continue;
    }
    if (workers_.size() == 1) throw DeviceError(worker->unfit);
    client_.warn(worker->unfit + "; it is left out");
    queue_.insert(queue_.begin(), worker->suspects.begin(), worker->suspects.end());
    worker = workers_.erase(worker);
  }
}

void Crew::restart(Worker& worker, const std::string& reason) {
  worker.process.reset();
  if (!worker.is_ready && ++worker.failed_starts == kMostFailedStarts) {
    worker.unfit = worker.device + " cannot start: " + reason;
    return;
  }
  if (worker.is_trying_suspect && worker.orders_given == 1) fail(worker, worker.jobs.begin()->first, reason);
  for (const auto& [asset, job] : worker.jobs) worker.suspects.push_front(asset);
  worker.jobs.clear();
  start(worker);
}

void Crew::end(Worker& worker, const Notice& notice) {
  client_.end(notice.asset, worker.jobs.at(notice.asset).draft, notice);
  worker.jobs.erase(notice.asset);
  worker.is_trying_suspect = false;
}

void Crew::fail(Worker& worker, size_t asset, const std::string& reason) {
  end(worker,
      {.kind = Kind::failed, .asset = asset, .reason = client_.find(asset).input.string() + ": " + reason});
}

}  // namespace twinlight::dataset
