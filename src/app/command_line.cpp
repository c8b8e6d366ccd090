#include "app/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/arguments.h"
#include "app/completion.h"
#include "core/error.h"
#include "render/option_values.h"
#include "render/options.h"
#include "render/outputs.h"

namespace twinlight {
namespace {

constexpr const char* kExamples = R"(Examples:
  twinlight model.glb
  twinlight render model.glb -o model.png
  twinlight render model.glb --mode raster --size 512x512 -o color.png -o depth=depth.npy
  twinlight render model.glb --turntable -o frames/{frame:04}.png
  twinlight batch models/ -o dataset --views 150 --passes color,depth
  twinlight init model.glb -o scene.toml
  twinlight bench model.glb --size 1920x1080

'twinlight COMMAND --help' lists a command's options.)";

// Shows an option's value hint, and none of the parser's own remarks.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(kColumnWidth); }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_positional() || option->get_expected_max() == 0 ? "" : " " + option->get_type_name();
  }

 private:
  static constexpr size_t kColumnWidth = 28;
};

// The values stay text until the command runs, and are then read by the option table's parsers.
class Command {
 public:
  Command(CLI::App& program, const std::string& name, const std::string& help)
      : app_(program.add_subcommand(name, help)->group("Commands")) {}

  template <class Run>
  void runs(ExitCode& result, Run run) const {
    app_->callback([&result, run, self = *this] { result = run(self); });
  }

  CLI::Option* add_file(const std::string& name, const std::string& help, bool is_required = true) const {
    return app_->add_option(name)->type_name("FILE")->description(help)->required(is_required);
  }
  void add_input() const {
    add_file("INPUT", "A model (.gltf, .glb, .obj, .ply, .stl, .fbx, .dae) or a scene file (.toml).");
  }
  void hide(const std::string& name) const { app_->get_option(name)->group(""); }
  void add_footer(const std::string& text) const { app_->footer(text); }
  CLI::Option* add_json() const { return add("--json", "", "Print JSON."); }

  /// Without a hint, it is a switch.
  CLI::Option* add(const std::string& names, std::string_view hint, std::string_view help) const {
    CLI::Option* option =
        hint.empty() ? app_->add_flag(names) : app_->add_option(names)->type_name(std::string(hint));
    return option->description(std::string(help))->take_all();
  }

  void add_settings() const {
    std::multimap<std::string_view, CLI::Option*> rivals;
    for (const OptionGroup& group : option_groups())
      for (const Option& option : group.options) {
        CLI::Option* added = add(option.flag(), option.hint, option.help)->group(std::string(group.title));
        if (option.rivalry.empty()) continue;
        for (const auto& [rivalry, rival] : rivals)
          if (rivalry == option.rivalry) added->excludes(rival);
        rivals.emplace(option.rivalry, added);
      }
  }

  const std::vector<std::string>& all(const std::string& name) const {
    return app_->get_option(name)->results();
  }
  std::string file(const std::string& name, const std::string& otherwise = "") const {
    return all(name).empty() ? otherwise : all(name).back();
  }
  bool is_on(const std::string& name) const { return value(name, parse_switch).value_or(false); }

  /// Of an option that is given twice, the last counts.
  template <class Parse>
  std::optional<std::invoke_result_t<Parse, std::string>> value(const std::string& name, Parse parse) const {
    if (all(name).empty()) return std::nullopt;
    return parse_as_option(name, all(name).back(), parse);
  }

  Settings settings(Mode default_mode) const {
    Settings settings;
    settings.request.mode = default_mode;
    for (const OptionGroup& group : option_groups())
      for (const Option& option : group.options)
        for (const std::string& text : all(option.flag())) option.apply(settings, text);
    return settings;
  }

  std::vector<std::string> typed_settings() const {
    std::vector<std::string> words;
    for (const OptionGroup& group : option_groups())
      for (const Option& option : group.options)
        for (const std::string& text : all(option.flag())) words.push_back(option.flag() + "=" + text);
    return words;
  }

 private:
  CLI::App* app_;
};

void add_render(CLI::App& program, ExitCode& result) {
  const Command command(program, "render", "Render a picture, and other passes of the same view.");
  command.add_input();
  command
      .add("-o,--output", "[PASS=]FILE",
           fmt::format("A .png, .jpg, .exr or .npy file; repeat it for more. With {{frame:04}} in\nits name, "
                       "it is a sequence. PASS is one of\n{}.",
                       fmt::join(output_names(), ", ")))
      ->required();
  command.add_settings();
  command.runs(result, [](const Command& given) {
    return run_render({given.file("INPUT"), given.all("--output"), given.settings(Mode::path)});
  });
}

void add_view(CLI::App& program, ExitCode& result, const char* const* argv) {
  const Command command(program, "view", "Show it in a window, and follow changes to its files.");
  command.add_input();
  command.add_settings();
  command.runs(result, [argv](const Command& given) {
    return run_view(given.file("INPUT"), given.settings(Mode::raster), argv);
  });
}

void add_bench(CLI::App& program, ExitCode& result) {
  const Command command(program, "bench", "Time a frame on the CPU and on each GPU.");
  command.add_input();
  command.add("--repeat", "N", "Frames to time. Default: about a second's worth, and at least 3.");
  CLI::Option* json = command.add_json();
  CLI::Option* sweep = command.add(
      "--sweep", "", "Time many sizes and thread counts, and find where the GPU overtakes the CPU.");
  sweep->excludes(json);
  command
      .add("-o,--output", "FILE",
           "A sweep's .csv or .svg; repeat it for both. Default: sweep.csv and sweep.svg.")
      ->needs(sweep);
  command.add_settings();
  command.runs(result, [](const Command& given) {
    const auto parse_repeat = [](std::string_view text) { return int(parse_whole(text, 1, 1'000'000)); };
    const auto run = given.is_on("--sweep") ? run_sweep : run_bench;
    return run({given.file("INPUT"), given.settings(Mode::raster), given.value("--repeat", parse_repeat),
                given.is_on("--json"), given.all("--output"), given.typed_settings()});
  });
}

BatchArguments batch_arguments(const Command& given) {
  for (const OptionGroup& group : option_groups())
    for (const Option& option : group.options)
      if (!dataset::suits_a_batch(option.name) && !given.all(option.flag()).empty())
        throw UsageError(fmt::format("a batch takes no {}; see 'twinlight batch --help'", option.flag()));
  BatchArguments arguments = {given.all("INPUT"),         given.file("--output"), {},
                              given.settings(Mode::path), given.typed_settings(), given.is_on("--worker")};
  const auto parse_socket = [](std::string_view text) { return int(parse_whole(text, 0, 1 << 30)); };
  arguments.leader_socket = given.value("--leader", parse_socket);
  arguments.post_socket = given.value("--post", parse_socket);
  if (arguments.folder.empty()) throw UsageError("-o: expected a folder");
  for (const dataset::BatchOption& option : dataset::batch_options())
    for (const std::string& text : given.all(option.flag())) {
      parse_as_option(option.flag(), text,
                      [&](std::string_view value) { option.parse(arguments.options, value); });
      arguments.typed.push_back(option.flag() + "=" + text);
    }
  return arguments;
}

void add_batch(CLI::App& program, ExitCode& result) {
  const Command command(program, "batch",
                        "Render many views of many assets as a dataset. Run it again to resume.");
  command
      .add_file("INPUT", "Models, folders of them, @list.txt, or @list.csv with the columns path and name.")
      ->expected(1, -1)
      ->allow_extra_args();
  command.add("-o,--output", "DIR", "It gets a folder for each asset, and a report.")->required();
  for (const dataset::BatchOption& option : dataset::batch_options())
    command.add(option.flag(), option.hint, option.help)->group("Dataset");
  command.add("--worker", "", "")->group("");
  for (const char* role : {"--leader", "--post"}) command.add(role, "SOCKET", "")->group("");
  command.add_settings();
  for (const OptionGroup& group : option_groups())
    for (const Option& option : group.options)
      if (!dataset::suits_a_batch(option.name)) command.hide(option.flag());
  command.add_footer(
      "Here the size is 512x512, the background is transparent, --up is the inputs' up axis, --env may be a\n"
      "folder to choose from, and `auto` and `cuda` take all GPUs. The trellis layouts bring their own "
      "lights,\n"
      "--tonemap filmic and --two-sided.");
  command.runs(result, [](const Command& given) { return run_batch(batch_arguments(given)); });
}

void add_info(CLI::App& program, ExitCode& result) {
  const Command command(program, "info", "Describe a model or scene: counts, bounds, cameras and lights.");
  command.add_input();
  command.add_json();
  command.runs(result,
               [](const Command& given) { return run_info(given.file("INPUT"), given.is_on("--json")); });
}

void add_check(CLI::App& program, ExitCode& result) {
  const Command command(program, "check", "Load a model or scene, and report its problems.");
  command.add_input();
  command.add("--strict", "", find_option("strict").help);
  command.runs(result,
               [](const Command& given) { return run_check(given.file("INPUT"), given.is_on("--strict")); });
}

void add_init(CLI::App& program, ExitCode& result) {
  const Command command(program, "init", "Write a commented scene file to start from.");
  command.add_file("MODEL", "A model to put on its floor.", false);
  command.add("-o,--output", "FILE", "It must not exist yet. Default: scene.toml.");
  command.runs(result, [](const Command& given) {
    return run_init(given.file("MODEL"), given.file("--output", "scene.toml"));
  });
}

void add_schema(CLI::App& program, ExitCode& result) {
  const Command command(program, "schema",
                        "Print the JSON Schema of scene files, for completion in editors.");
  command.add("--reference", "", "Print every key as Markdown instead.");
  command.runs(result, [](const Command& given) { return run_schema(given.is_on("--reference")); });
}

void add_diff(CLI::App& program, ExitCode& result) {
  const Command command(program, "diff", "Compare two pictures: RMSE, PSNR and largest error.");
  command.add_file("A", "A .png, .jpg, .exr, .hdr or .npy file.");
  command.add_file("B", "Another, of the same size.");
  command.add("-o,--output", "FILE", "Write a heat map of the errors.");
  command.add("--threshold", "RMSE", "Exit with 5 if the RMSE is above this. White is 1.");
  command.add_json();
  command.runs(result, [](const Command& given) {
    const auto parse_path = [](std::string_view text) { return std::filesystem::path(text); };
    const auto parse_threshold = [](std::string_view text) { return parse_number(text, 0, 1e30); };
    return run_diff({given.file("A"), given.file("B"), given.value("--output", parse_path),
                     given.value("--threshold", parse_threshold), given.is_on("--json")});
  });
}

void add_devices(CLI::App& program, ExitCode& result) {
  const Command command(program, "devices", "List the CPU and the GPUs, and why one cannot be used.");
  command.add_json();
  command.runs(result, [](const Command& given) { return run_devices(given.is_on("--json")); });
}

CommandOutline outline_of(const CLI::App& app) {
  CommandOutline outline = {app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    const std::string hint = option->get_expected_max() == 0 ? "" : option->get_type_name();
    if (option->get_positional()) outline.operand_hint = hint;
    if (option->get_positional() || option->get_group().empty()) continue;  // the latter is hidden
    std::vector<std::string> flags;
    for (const std::string& name : option->get_snames()) flags.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
    outline.options.push_back({flags, hint, option->get_description()});
  }
  return outline;
}

void add_completion(CLI::App& program, ExitCode& result) {
  const Command command(program, "completion", "Print the script that lets a shell complete these commands.");
  command.add_file("SHELL", "bash, zsh or fish.")->type_name(kShellsHint);
  command.runs(result, [&program](const Command& given) {
    ProgramOutline outline = {outline_of(program).options};
    for (const CLI::App* app : program.get_subcommands({})) outline.commands.push_back(outline_of(*app));
    return run_completion(given.file("SHELL"), outline);
  });
}

std::optional<std::string> hint_of(const CLI::App& program, const std::string& command,
                                   const std::string& word) {
  if (!word.starts_with('-')) return std::nullopt;
  for (const CLI::App* app :
       program.get_subcommands([&](const CLI::App* one) { return one->check_name(command); }))
    if (const CLI::Option* option = app->get_option_no_throw(word))
      return option->get_expected_max() == 0 ? "" : option->get_type_name();
  return std::nullopt;
}

// An unknown word says more than what it left missing, which the parser reports first.
std::string explain(const CLI::App& program, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = program.remaining(true);
  if (program.get_subcommands().empty())
    return fmt::format("{}; see 'twinlight --help'", unknown.empty()
                                                         ? "a command is required"
                                                         : "there is no command '" + unknown.front() + "'");
  return fmt::format("{}; see 'twinlight {} --help'",
                     unknown.empty() ? error.what() : "'" + unknown.front() + "' was not expected",
                     program.get_subcommands().front()->get_name());
}

}  // namespace

ExitCode run_command_line(int argc, const char* const* argv) {
  CLI::App program("A rasterizer and path tracer for NVIDIA GPUs and CPUs.", "twinlight");
  program.formatter(std::make_shared<HelpFormatter>());
  program.set_help_flag("-h,--help", "Print this help.");
  program.set_version_flag("--version", "twinlight " TWINLIGHT_VERSION, "Print the version.");
  ExitCode result = ExitCode::done;
  add_render(program, result);
  add_view(program, result, argv);
  for (const auto add : {add_batch, add_bench, add_info, add_check, add_init, add_schema, add_diff,
                         add_devices, add_completion})
    add(program, result);
  program.require_subcommand(1)->footer(kExamples);
  std::vector<std::string> typed(argv + std::min(argc, 1), argv + argc);
  // No command's name has a dot, and every input's does.
  if (!typed.empty() && !typed[0].starts_with('-') && std::filesystem::path(typed[0]).has_extension())
    typed.insert(typed.begin(), "view");
  const std::vector<std::string> words =
      tidy_arguments(typed, [&](const std::string& word) { return hint_of(program, typed.front(), word); });
  try {
    program.parse(std::vector(words.rbegin(), words.rend()));  // it takes them from the back
  } catch (const CLI::Success& request) {
    program.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(explain(program, error));
  }
  return result;
}

}  // namespace twinlight
