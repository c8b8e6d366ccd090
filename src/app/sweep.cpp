#include "app/sweep.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "app/commands.h"
#include "app/console.h"
#include "app/thread_limit.h"
#include "io/files.h"
#include "render/benchmark.h"
#include "render/camera_choice.h"
#include "render/device_choice.h"
#include "render/options.h"
#include "render/outputs.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;

constexpr int kHeights[] = {90, 180, 360, 720, 1080, 1440, 2160, 4320};
constexpr double kLongestFrameMs = 1000;  // after one such, no larger size is tried
constexpr int kCommandRuns = 3, kFrames = 3;

class ScratchFolder {
 public:
  ScratchFolder() {
    if (!mkdtemp(path_.data())) throw FileError(path_ + ": " + std::generic_category().message(errno));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  std::string operator/(std::string_view name) const { return fs::path(path_) / name; }

 private:
  std::string path_ = fs::temp_directory_path() / "twinlight-XXXXXX";
};

// Only a process of its own pays for starting and for leaving a device.
double milliseconds_of_command(std::vector<std::string> words, const std::string& log) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  const Stopwatch clock;
  pid_t child = 0;
  int status = -1;
  if (posix_spawn(&child, "/proc/self/exe", &actions, nullptr, pointers.data(), environ) == 0)
    waitpid(child, &status, 0);
  posix_spawn_file_actions_destroy(&actions);
  if (!WIFEXITED(status))
    throw DeviceError("a timed render was killed or could not start, probably for lack of memory");
  if (status != 0) throw DeviceError("a timed render failed: " + std::string(as_text(read_file(log).span())));
  return clock.milliseconds();
}

Shot at_height(Shot shot, int height) {
  const int width =
      int(clamp_to<i64>(i64(shot.request.width) * height / shot.request.height, 1, kMaxImageSide));
  shot.camera = resized({shot.camera, shot.size()}, {width, height}).camera;
  shot.request.width = width;
  shot.request.height = height;
  return shot;
}

class Sweeper {
 public:
  Sweeper(const BenchArguments& arguments, const Shot& shot) : arguments_(arguments), shot_(shot) {}

  // Commands come first, since a GPU that this process has started is quicker for the next to start.
  void time_sizes(const std::optional<DeviceInfo>& gpu, Sweep& sweep) const {
    for (const int height : kHeights) {
      const Shot shot = at_height(shot_, height);
      Sweep::OfSize& row = sweep.sizes.emplace_back(Sweep::OfSize{shot.size()});
      row.cpu = {frame_ms(query_cpu(), shot, shot.settings.threads), command_ms("cpu", shot)};
      if (gpu) {
        row.gpu = {0, command_ms(gpu->id(), shot)};
        row.auto_takes_gpu = !is_too_small_for_gpu(shot);
      }
      if (row.cpu.frame_ms > kLongestFrameMs) break;
    }
    for (Sweep::OfSize& row : sweep.sizes)
      if (gpu) row.gpu->frame_ms = frame_ms(*gpu, at_height(shot_, row.size.height), 0);
  }

  // At the largest size that one thread finishes in about a second.
  void time_threads(int most, Sweep& sweep) const {
    int height = kHeights[0];
    for (const Sweep::OfSize& row : sweep.sizes)
      if (row.cpu.frame_ms * most < kLongestFrameMs) height = row.size.height;
    const Shot shot = at_height(shot_, height);
    sweep.size_for_threads = shot.size();
    for (int threads = 1; sweep.threads.empty() || sweep.threads.back().threads < most;
         threads = min_of(2 * threads, most))
      sweep.threads.push_back({threads, frame_ms(query_cpu(), shot, threads)});
  }

 private:
  double frame_ms(const DeviceInfo& device, const Shot& shot, int threads) const {
    Renderer renderer(device, threads);
    return median_frame_ms(renderer, shot, arguments_.repeat.value_or(kFrames));
  }

  double command_ms(const std::string& device, const Shot& shot) const {
    std::vector<std::string> words = {"twinlight", "render", fs::absolute(arguments_.input),
                                      "--output=color=" + scratch_ / "picture.png"};
    words.insert(words.end(), arguments_.options.begin(), arguments_.options.end());
    words.insert(words.end(), {fmt::format("--mode={}", name_of(shot.request.mode)), "--device=" + device,
                               fmt::format("--size={}x{}", shot.request.width, shot.request.height)});
    std::vector<double> times(kCommandRuns);
    for (double& time : times) time = milliseconds_of_command(words, scratch_ / "log");
    return percentile(times, 0.5);
  }

  const BenchArguments& arguments_;
  const Shot& shot_;
  ScratchFolder scratch_;
};

std::vector<Output> checked_outputs(const BenchArguments& arguments) {
  std::vector<Output> outputs;
  for (const std::string& name : arguments.outputs) {
    if (ending_of(name) != ".csv" && ending_of(name) != ".svg")
      throw UsageError(name + ": a sweep's file must end in .csv or .svg");
    outputs.push_back({name});
  }
  if (outputs.empty()) outputs = {{"sweep.csv"}, {"sweep.svg"}};
  check_output_paths(outputs, {});
  return outputs;
}

}  // namespace

const Sweep::OfSize* Sweep::crossover() const {
  const OfSize* least = nullptr;
  for (auto row = sizes.rbegin();
       row != sizes.rend() && row->gpu && row->gpu->command_ms < row->cpu.command_ms; ++row)
    least = &*row;
  return least;
}

ExitCode run_sweep(const BenchArguments& arguments) {
  const Settings& settings = arguments.settings;
  const std::vector<Output> outputs = checked_outputs(arguments);
  const tbb::global_control thread_limit = limit_threads(settings.threads);
  const DeviceInfo chosen = choose_device(settings.device.value_or(DeviceChoice()));
  const Shot shot = load_shot(arguments.input, settings, warning_printer(settings.strict));

  Sweep sweep = {fmt::format("{}, {}, {} spp", printable(arguments.input.filename().string()),
                             name_of(shot.request.mode), shot.request.samples)};
  const Sweeper sweeper(arguments, shot);
  sweeper.time_sizes(chosen.kind == DeviceKind::cuda ? std::optional(chosen) : std::nullopt, sweep);
  const int available = query_cpu().processors;
  sweeper.time_threads(settings.threads > 0 ? min_of(settings.threads, available) : available, sweep);
  print_sweep(sweep);
  OutputSet files;
  for (const Output& output : outputs)
    files.add_text(output.path, ending_of(output.path) == ".csv" ? csv_of(sweep) : svg_of(sweep));
  files.commit();
  for (const Output& output : outputs) print_note("wrote " + output.path.string());
  return ExitCode::done;
}

}  // namespace twinlight
