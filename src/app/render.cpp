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

// Those that the options name.
std::vector<std::filesystem::path> named_inputs(const RenderArguments& arguments) {
  const Settings& settings = arguments.settings;
  std::vector<std::filesystem::path> inputs = {arguments.input};
  if (settings.camera.pose_file) inputs.push_back(*settings.camera.pose_file);
  if (settings.environment)
    if (const auto* file = std::get_if<std::filesystem::path>(&*settings.environment))
      inputs.push_back(*file);
  return inputs;
}

struct Rendered {
  u32 frames = 0;
  FrameStatistics last;
};

Rendered render_frames(Renderer& renderer, Shot& shot, const std::vector<Output>& outputs,
                       double depth_scale) {
  ProgressBar bar(renderer.device().id());
  const bool shows_bar = ProgressBar::has_terminal(), can_stop = shot.request.mode != Mode::raster;
  const u32 count = shot.timeline.frame_count();
  Rendered done;
  const Progress progress = [&](double share_of_frame) {
    if (can_stop) defer_ctrl_c();
    if (shows_bar) bar.show((done.frames + share_of_frame) / count);
    return !is_asked_to_stop();
  };
  for (; done.frames < count && !is_asked_to_stop(); ++done.frames) {
    if (done.frames > 0) go_to_frame(done.frames, shot, renderer);
    done.last = renderer.render({&shot.camera, 1}, shot.request, shows_bar || can_stop ? progress : nullptr);
    write_outputs(with_frame_number(outputs, done.frames), renderer, shot, depth_scale);
    if (shows_bar) bar.show((done.frames + 1.0) / count);
  }
  return done;
}

std::string samples_text(const FrameStatistics& frame) {
  return frame.most_samples > frame.samples ? fmt::format("{} to {}", frame.samples, frame.most_samples)
                                            : std::to_string(frame.samples);
}

void render_to_files(const RenderArguments& arguments, bool on_cpu, const Stopwatch& clock) {
  std::vector<Output> outputs;
  outputs.reserve(arguments.outputs.size());
  for (const std::string& text : arguments.outputs) outputs.push_back(parse_output(text));
  Settings settings = arguments.settings;
  if (on_cpu) settings.device = DeviceChoice{DeviceKind::cpu};
  settings.time.is_sequence = are_numbered(outputs);
  std::vector<std::filesystem::path> inputs = named_inputs(arguments);
  check_output_paths(with_frame_number(outputs, 0), inputs);
  const tbb::global_control thread_limit = limit_threads(settings.threads);

  settings.request.passes = passes_of(outputs);
  StartingRenderer starting(settings, arguments.input);
  const Warn warn = warning_printer(settings.strict);
  Shot shot = load_shot(arguments.input, settings, warn);
  inputs.insert(inputs.end(), shot.scene->linked_files.begin(), shot.scene->linked_files.end());
  for (u32 frame = 0; frame < shot.timeline.frame_count(); ++frame)
    check_output_paths(with_frame_number(outputs, frame), inputs);
  const FrameRequest& request = shot.request;
  Renderer renderer = starting.for_shot(shot);
  renderer.load(shot.scene);
  warn_if_only_for_viewing(outputs, warn);
  preview(renderer, shot, warn);
  const auto [frames, frame] = render_frames(renderer, shot, outputs, settings.depth_scale);

  if (shot.needs_metering && request.exposure_stops != 0)
    print_note(fmt::format("chose --exposure {} for the model's own lights", request.exposure_stops));
  if (is_asked_to_stop() && frame.samples < request.samples)
    print_note(fmt::format("interrupted: wrote the picture with {} of {} samples", samples_text(frame),
                           request.samples));
  print_note(fmt::format(
      "rendered {}{}x{}, {}, {} spp, on {} ({}) in {:.2f} s",
      settings.time.is_sequence ? fmt::format("{} frame{} of ", frames, frames == 1 ? "" : "s") : "",
      request.width, request.height, name_of(request.mode), samples_text(frame), renderer.device().id(),
      renderer.device().name, clock.milliseconds() / 1000));
}

}  // namespace

ExitCode run_render(const RenderArguments& arguments) {
  const Stopwatch clock;
  falling_back_to_cpu(arguments.settings, warning_printer(arguments.settings.strict),
                      [&](bool on_cpu) { render_to_files(arguments, on_cpu, clock); });
  return ExitCode::done;
}

}  // namespace twinlight
