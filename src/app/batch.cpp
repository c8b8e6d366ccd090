#include "dataset/batch.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/commands.h"
#include "app/console.h"
#include "app/signals.h"
#include "app/thread_limit.h"
#include "dataset/cluster/post.h"
#include "dataset/worker/worker.h"
#include "render/outputs.h"

namespace twinlight {
namespace {

// For a log, which has no bar.
constexpr double kMsBetweenLines = 30'000;

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class BatchProgress {
 public:
  void show(double done, size_t planned, u32 views) {
    if (!bar_) {
      bar_.emplace("batch");
      clock_ = {};
    }
    const double ms = clock_.milliseconds(), share = done / double(max_of<size_t>(planned, 1));
    const std::string detail = fmt::format("{}/{} assets, {:.1f} views/s, ", size_t(done), planned,
                                           done * views * 1000 / max_of(ms, 1.0));
    if (ProgressBar::has_terminal()) return bar_->show(share, detail);
    if (ms < last_line_ms_ + kMsBetweenLines || done == 0) return;
    last_line_ms_ = ms;
    print_note(fmt::format("{}{} left", detail, duration_text(ms / 1000 * (1 - share) / share)));
  }

  void clear() {
    if (bar_) bar_->clear();
  }

 private:
  std::optional<ProgressBar> bar_;
  Stopwatch clock_;
  double last_line_ms_ = 0;
};

// Each stage's time is divided among all who can do it side by side.
void print_stages(const dataset::Batch& batch) {
  const auto [loading, rendering, writing] = batch.tally().seconds;
  const int threads = batch.threads_per_worker();
  const double workers = double(batch.devices().size());
  std::pair<double, const char*> stages[] = {
      {loading / workers / min_of(dataset::assets_at_once(threads), threads), "loading"},
      {rendering / workers, "rendering"},
      {writing / workers / threads, "encoding and writing"}};
  std::ranges::sort(stages, std::greater());
  print_note(fmt::format("the slowest stage was {}, at {:.1f} s; {} took {:.1f} s, and {} {:.1f} s",
                         stages[0].second, stages[0].first, stages[1].second, stages[1].first,
                         stages[2].second, stages[2].first));
}

void print_start(size_t planned, const std::string& devices) {
  print_note(fmt::format("rendering {} on {}", counted(planned, "asset"), devices));
}

void warn_of_pictures(const dataset::Recipe& recipe, const Warn& warn) {
  if (recipe.is_trellis() && recipe.size().width != recipe.size().height)
    warn("TRELLIS's readers take every picture to be square");
  std::vector<Output> outputs;
  for (const auto& [pass, ending] : recipe.passes)
    outputs.push_back({std::string(name_of(pass)) + ending, pass});
  warn_if_only_for_viewing(outputs, warn);
}

void print_tally(const dataset::Batch& batch, double seconds) {
  const dataset::Tally& tally = batch.tally();
  if (tally.rendered > 0) {
    const FrameRequest& request = batch.recipe().settings.request;
    const size_t views = tally.rendered * batch.recipe().view_count;
    print_note(fmt::format(
        "rendered {} of {}, {}x{}, {}, in {}: {:.1f} views a second", counted(views, "view"),
        counted(tally.rendered, "asset"), request.width, request.height, name_of(request.mode),
        seconds < 100 ? fmt::format("{:.2f} s", seconds) : duration_text(seconds), double(views) / seconds));
    if (!batch.devices().empty()) print_stages(batch);
  }
  print_note(fmt::format("{}: {} rendered, {} done before, {} failed, {} with warnings; see {}",
                         counted(tally.assets, "asset"), tally.rendered, tally.done_before, tally.failed,
                         tally.warned, batch.report_path().string()));
}

// By this name it is the running program, even after an upgrade has replaced the file.
dataset::WorkerCommand worker_command(const BatchArguments& arguments) {
  return [&arguments](const DeviceInfo& device, int threads) {
    std::vector<std::string> command = {"/proc/self/exe", "batch", "--worker", "-o", "-", "-"};
    command.insert(command.end(), arguments.typed.begin(), arguments.typed.end());
    command.insert(command.end(), {"--device=" + device.id(), fmt::format("--threads={}", threads)});
    return command;
  };
}

}  // namespace

ExitCode run_batch(const BatchArguments& arguments) {
  const Stopwatch clock;
  const tbb::global_control thread_limit = limit_threads(arguments.settings.threads);
  if (arguments.is_worker) dataset::work_for_batch(arguments.options, arguments.settings);
  if (arguments.post_socket)
    dataset::serve_at_post(*arguments.post_socket, arguments.folder, arguments.options, arguments.settings,
                           worker_command(arguments));
  std::optional<dataset::Cluster> cluster;
  if (arguments.leader_socket) cluster.emplace(*arguments.leader_socket);

  std::optional<BatchProgress> progress(std::in_place);
  u32 views = 0;
  const auto asset_ended = [&](const dataset::Outcome& outcome) {
    if (outcome.is_ok()) return;
    progress->clear();
    print_note("failed: " + outcome.reason);
  };
  const auto goes_on = [&](double done, size_t planned) {
    defer_ctrl_c();
    progress->show(done, planned, views);
    return !is_asked_to_stop();
  };
  const Warn warn = warning_printer(arguments.settings.strict);
  dataset::Batch batch(arguments.inputs, arguments.folder, arguments.options, arguments.settings,
                       {warn, print_start, asset_ended, goes_on}, cluster ? &*cluster : nullptr);
  views = batch.recipe().view_count;
  warn_of_pictures(batch.recipe(), warn);

  const bool is_complete = batch.run(worker_command(arguments));
  progress.reset();
  print_tally(batch, clock.milliseconds() / 1000);
  if (!is_complete) print_note("interrupted: the same command goes on from here");
  if (is_complete && arguments.options.contact_sheet)
    print_note("the contact sheet is " + batch.write_contact_sheet().string());
  if (is_complete && cluster) cluster->send_tally(batch.tally());
  return batch.tally().failed > 0 ? ExitCode::assets_failed : ExitCode::done;
}

}  // namespace twinlight
