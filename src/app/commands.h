// The commands, after their arguments are parsed. Each calls the library and prints. Failures are thrown.
#pragma once

#include <vector>

#include "dataset/options.h"

namespace twinlight {

enum class ExitCode : u8 {
  done = 0,
  bad_file = 1,
  bad_usage = 2,
  no_device = 3,
  assets_failed = 4,
  over_threshold = 5
};

struct RenderArguments {
  std::filesystem::path input;
  std::vector<std::string> outputs;
  Settings settings;
};

struct BenchArguments {
  std::filesystem::path input;
  Settings settings;
  std::optional<int> repeat;
  bool json = false;
  std::vector<std::string> outputs, options;  // of a sweep: its files, and the settings as they were typed
};

struct BatchArguments {
  std::vector<std::string> inputs;
  std::filesystem::path folder;
  dataset::BatchOptions options;
  Settings settings;
  std::vector<std::string> typed;  // both of those, for the workers
  bool is_worker = false;
  std::optional<int> leader_socket, post_socket;  // in a cluster
};

struct DiffArguments {
  std::filesystem::path first, second;
  std::optional<std::filesystem::path> heat_map;
  std::optional<double> threshold;
  bool json = false;
};

ExitCode run_render(const RenderArguments& arguments);
/// The window is a program of its own, so that this one needs no graphics library. In that program this opens
/// the window, and in the other it hands over the command line.
ExitCode run_view(const std::filesystem::path& input, const Settings& settings, const char* const* argv);
ExitCode run_batch(const BatchArguments& arguments);
ExitCode run_bench(const BenchArguments& arguments);
ExitCode run_sweep(const BenchArguments& arguments);
ExitCode run_info(const std::filesystem::path& input, bool json);
ExitCode run_check(const std::filesystem::path& input, bool strict);
/// The model may be empty.
ExitCode run_init(const std::filesystem::path& model, const std::filesystem::path& output);
ExitCode run_schema(bool reference);
ExitCode run_diff(const DiffArguments& arguments);
ExitCode run_devices(bool json);

}  // namespace twinlight
