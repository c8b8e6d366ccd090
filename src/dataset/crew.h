// The workers of a batch: handing out assets, and finding the one at fault when a worker dies.
#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>

#include "core/stopwatch.h"
#include "dataset/store/draft.h"
#include "dataset/worker/messages.h"
#include "dataset/worker/worker_process.h"

namespace twinlight::dataset {

/// A worker has several assets at a time. If it crashes, hangs or outgrows its memory, it is started anew and
/// gets each suspect alone. Only an asset that does it again, in a new process, fails. A worker that cannot
/// start is left out, unless it is the last.
class Crew {
 public:
  struct Rules {
    std::map<std::string, std::vector<std::string>> commands;  // of the workers, by their devices
    u64 recipe_checksum;
    size_t assets_at_once;
    double timeout_seconds;
    u64 memory_bytes;  // for all together
  };

  struct Client {
    std::function<const Asset&(size_t asset)> find;
    std::function<Draft(size_t asset)> begin;
    /// The notice is `done` or `failed`.
    std::function<void(size_t asset, Draft& draft, const Notice& notice)> end;
    Warn warn;
  };

  /// Returns when all are ready. Throws DeviceError or FileError, as does step().
  Crew(Rules rules, Client client);

  bool has_worker_on(const std::string& device) const;
  /// How many assets keep all workers busy.
  size_t capacity() const { return workers_.size() * rules_.assets_at_once; }

  void add(size_t asset) { queue_.push_back(asset); }
  bool has_work() const;
  /// The sum of the rendered shares of unfinished assets.
  double shares_in_progress() const;

  /// Takes a twentieth of a second at most, unless the client is slower. Input on that socket ends the wait.
  void step(int also_watched = -1);

 private:
  struct Job {
    Draft draft;
    double silent_seconds = 0, share_done = 0;
    bool is_waiting = false, is_loading = true;
  };

  struct Worker {
    std::string device;
    std::map<size_t, Job> jobs;            // by asset
    std::optional<WorkerProcess> process;  // it dies before the drafts are removed
    bool is_ready = false, is_trying_suspect = false;
    std::string unfit;  // why it cannot start
    int failed_starts = 0;
    double starting_seconds = 0;
    size_t orders_given = 0;  // to this process
    std::deque<size_t> suspects;
  };

  void start(Worker& worker) const;
  void hand_out(Worker& worker);
  void listen(Worker& worker);
  void watch_time(Worker& worker, double seconds);
  void watch_memory();
  void leave_out_unfit();
  void restart(Worker& worker, const std::string& reason);
  void end(Worker& worker, const Notice& notice);
  void fail(Worker& worker, size_t asset, const std::string& reason);

  Rules rules_;
  Client client_;
  std::deque<size_t> queue_;
  std::list<Worker> workers_;
  Stopwatch since_watch_;
};

}  // namespace twinlight::dataset
