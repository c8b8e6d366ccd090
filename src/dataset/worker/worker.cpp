#include "dataset/worker/worker.h"

#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "core/stopwatch.h"
#include "dataset/checksum.h"
#include "dataset/worker/workshop.h"
#include "render/device_choice.h"

namespace twinlight::dataset {
namespace {

using Kind = Notice::Kind;

constexpr double kMsBetweenSigns = 50;

// Sets the notice's kind and reason if the work throws.
template <class Work>
void attempt(Notice& notice, Kind on_bad_input, Work work) {
  const auto fail = [&](Kind kind, const char* reason) {
    notice.kind = kind;
    notice.reason = reason;
  };
  try {
    work();
  } catch (const WriteError& error) {
    fail(Kind::cannot_go_on, error.what());
  } catch (const DeviceError& error) {
    fail(Kind::broken, error.what());
  } catch (const std::bad_alloc&) {
    fail(Kind::broken, "the machine ran out of memory");
  } catch (const std::exception& error) {
    fail(on_bad_input, error.what());
  }
}

void take_orders(Workshop& workshop) {
  while (const std::optional<Order> order = receive_order(kWorkerSocket)) {
    Stopwatch since_sign;
    Kind last = Kind::working;
    const auto signal = [&](Kind kind, double share_done) {
      if (kind == std::exchange(last, kind) && since_sign.milliseconds() < kMsBetweenSigns) return;
      send_notice(kWorkerSocket, {kind, order->asset, share_done});
      since_sign = {};
    };
    Notice notice = {Kind::done, order->asset};
    attempt(notice, Kind::failed, [&] { workshop.make(*order, signal, notice); });
    send_notice(kWorkerSocket, notice);
  }
}

void become_a_worker() {
  prctl(PR_SET_NAME, "twinlight-work");               // or lists of processes would call it "exe"
  (void)std::signal(SIGINT, SIG_IGN);                 // Ctrl-C is for the batch to answer
  std::ofstream("/proc/self/oom_score_adj") << 1000;  // the kernel kills this one first
  const rlimit no_core = {};                          // a dump for each bad asset would fill the disk
  setrlimit(RLIMIT_CORE, &no_core);
  // Left to adapt these, glibc keeps freed textures in every thread's heap, and memory creeps up.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  std::thread([] {
    pollfd socket = {kWorkerSocket, POLLRDHUP};
    while (poll(&socket, 1, -1) < 0) {
    }
    _exit(0);
  }).detach();
}

}  // namespace

void work_for_batch(const BatchOptions& options, const Settings& settings) {
  become_a_worker();
  std::optional<Recipe> recipe;
  std::optional<Workshop> workshop;
  Notice notice = {Kind::ready};
  attempt(notice, Kind::cannot_go_on, [&] {
    recipe.emplace(options, settings);
    notice.recipe_checksum = checksum_of(recipe->summary());
    workshop.emplace(*recipe, choose_device(settings.device.value_or(DeviceChoice())), settings.threads);
  });
  send_notice(kWorkerSocket, notice);
  if (workshop) {
    std::vector<std::jthread> threads(assets_at_once(settings.threads));
    for (std::jthread& thread : threads) thread = std::jthread(take_orders, std::ref(*workshop));
  }
  _exit(0);
}

}  // namespace twinlight::dataset
