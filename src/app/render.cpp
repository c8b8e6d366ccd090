#include <fmt/core.h>

#include "app/commands.h"
#include "app/console.h"
#include "app/thread_limit.h"
#include "render/device_choice.h"
#include "render/options.h"
#include "render/outputs.h"
#include "render/preview.h"

namespace twinlight {
namespace {

std::vector<Output> checked_outputs(const RenderArguments& arguments) {
  std::vector<Output> outputs;
  outputs.reserve(arguments.outputs.size());
  for (const std::string& text : arguments.outputs) outputs.push_back(parse_output(text));

  const Settings& settings = arguments.settings;
  std::vector<std::filesystem::path> inputs = {arguments.input};
  if (settings.camera.pose_file) inputs.push_back(*settings.camera.pose_file);
  if (settings.environment)
    if (const auto* file = std::get_if<std::filesystem::path>(&*settings.environment))
      inputs.push_back(*file);
  check_output_paths(outputs, inputs);
  return outputs;
}

FrameStatistics render_with_progress(Renderer& renderer, const Shot& shot) {
  ProgressBar bar(renderer.device().id());
  const Progress progress = [&](double share_done) { bar.show(share_done); };
  return renderer.render({&shot.camera, 1}, shot.request, ProgressBar::has_terminal() ? progress : nullptr);
}

}  // namespace

ExitCode run_render(const RenderArguments& arguments) {
  const Stopwatch clock;
  const Settings& settings = arguments.settings;
  const std::vector<Output> outputs = checked_outputs(arguments);
  const tbb::global_control thread_limit = limit_threads(settings.threads);

  std::future<Renderer> starting = start_renderer(settings);
  const Warn warn = warning_printer(settings.strict);
  Shot shot = load_shot(arguments.input, settings, warn);
  check_output_paths(outputs, shot.scene->linked_files);
  FrameRequest& request = shot.request;
  request.passes = passes_of(outputs);
  Renderer renderer = starting.get();
  renderer.load(shot.scene);
  warn_if_only_for_viewing(outputs, warn);
  preview(renderer, shot, warn);
  const FrameStatistics frame = render_with_progress(renderer, shot);
  write_outputs(outputs, renderer, shot, settings.depth_scale);

  if (shot.needs_metering && request.exposure_stops != 0)
    print_note(fmt::format("chose --exposure {} for the model's own lights", request.exposure_stops));
  print_note(fmt::format("rendered {}x{}, {}, {} spp, on {} ({}) in {:.2f} s", request.width, request.height,
                         name_of(request.mode), frame.samples, renderer.device().id(), renderer.device().name,
                         clock.milliseconds() / 1000));
  return ExitCode::done;
}

}  // namespace twinlight
