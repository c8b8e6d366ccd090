#include <fmt/core.h>

#include "app/commands.h"
#include "app/console.h"
#include "app/signals.h"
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
  const bool shows_bar = ProgressBar::has_terminal(), can_stop = shot.request.mode != Mode::raster;
  const Progress progress = [&](double share_done) {
    if (can_stop) defer_ctrl_c();
    if (shows_bar) bar.show(share_done);
    return !is_asked_to_stop();
  };
  return renderer.render({&shot.camera, 1}, shot.request, shows_bar || can_stop ? progress : nullptr);
}

std::string samples_text(const FrameStatistics& frame) {
  return frame.most_samples > frame.samples ? fmt::format("{} to {}", frame.samples, frame.most_samples)
                                            : std::to_string(frame.samples);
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
  if (is_asked_to_stop() && frame.samples < request.samples)
    print_note(fmt::format("interrupted: wrote the picture with {} of {} samples", samples_text(frame),
                           request.samples));
  print_note(fmt::format("rendered {}x{}, {}, {} spp, on {} ({}) in {:.2f} s", request.width, request.height,
                         name_of(request.mode), samples_text(frame), renderer.device().id(),
                         renderer.device().name, clock.milliseconds() / 1000));
  return ExitCode::done;
}

}  // namespace twinlight
