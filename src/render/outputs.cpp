#include "render/outputs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "io/files.h"
#include "io/write_picture.h"
#include "render/camera_file.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCamera = "camera";

Encoding encoding_of(Pass pass) {
  switch (pass) {
    case Pass::display:
      return Encoding::srgb;
    case Pass::color:
    case Pass::albedo:
      return Encoding::linear_color;
    case Pass::depth:
    case Pass::distance:
      return Encoding::depth;
    case Pass::normal:
    case Pass::normal_camera:
      return Encoding::normal;
    case Pass::id:
    case Pass::material:
    case Pass::triangle:
      return Encoding::label;
    case Pass::position:
      break;
  }
  return Encoding::raw;
}

Output make_output(std::string_view name, const fs::path& path) {
  if (name == kCamera) {
    if (ending_of(path) != ".json")
      throw UsageError(fmt::format("{}: a camera file's name must end in .json", path.string()));
    return {path, std::nullopt};
  }
  const auto* format = std::ranges::find(kPassFormats, name, &PassFormat::name);
  auto pass = Pass(format - kPassFormats.begin());
  if (format == kPassFormats.end() || pass == Pass::display)
    throw UsageError(fmt::format("-o: there is no pass '{}'; choose from {}, or start a file's name with ./",
                                 name, fmt::join(output_names(), ", ")));
  const PictureFormat file_format = picture_format_of(path);
  if (pass == Pass::color && (file_format == PictureFormat::png || file_format == PictureFormat::jpeg))
    pass = Pass::display;
  check_writable(path, encoding_of(pass));
  return {path, pass};
}

[[noreturn]] void cannot_write(const fs::path& path, std::string_view cause) {
  throw FileError(fmt::format("{}: cannot write: {}", path.string(), cause));
}

void check_can_create(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) cannot_write(path, "it is a folder");
  fs::path folder = fs::absolute(path).parent_path();
  while (!fs::exists(folder, ignored)) folder = folder.parent_path();
  if (!fs::is_directory(folder, ignored)) cannot_write(path, folder.string() + " is not a folder");
  if (access(folder.c_str(), W_OK | X_OK) != 0) cannot_write(path, std::generic_category().message(errno));
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(b), error);
}

}  // namespace

std::vector<std::string_view> output_names() {
  std::vector<std::string_view> names;
  for (const PassFormat& format : kPassFormats)
    if (&format != &format_of(Pass::display)) names.push_back(format.name);
  names.push_back(kCamera);
  return names;
}

Output parse_output(std::string_view text) {
  const size_t equals = text.find('=');
  const bool is_named = equals != std::string_view::npos && equals < text.find_first_of("/.");
  const std::string_view file = is_named ? text.substr(equals + 1) : text;
  if (file.empty()) throw UsageError(fmt::format("-o: expected FILE or PASS=FILE, got '{}'", text));
  if (file.find("{frame") != std::string_view::npos)
    throw UsageError(
        fmt::format("{}: sequences are not supported, so there is no frame number to fill in", file));
  return make_output(is_named ? text.substr(0, equals) : format_of(Pass::color).name, file);
}

void check_output_paths(std::span<const Output> outputs, std::span<const fs::path> inputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    const fs::path& path = outputs[i].path;
    for (const fs::path& input : inputs)
      if (!input.empty() && is_same_file(path, input))
        throw UsageError(fmt::format("{}: an output may not overwrite an input", path.string()));
    for (const Output& earlier : outputs.first(i))
      if (is_same_file(path, earlier.path))
        throw UsageError(fmt::format("{}: two outputs name this file", path.string()));
    check_can_create(path);
  }
}

void warn_if_only_for_viewing(std::span<const Output> outputs, const Warn& warn) {
  for (const Output& output : outputs)
    if (output.pass && is_only_for_viewing(output.path, encoding_of(*output.pass)))
      warn(fmt::format("{}: this picture is for looking at, not for measuring; .exr and .npy keep the values",
                       output.path.string()));
}

PassSet passes_of(std::span<const Output> outputs) {
  PassSet passes;
  for (const Output& output : outputs)
    if (output.pass) passes.add(*output.pass);
  return passes;
}

void write_outputs(std::span<const Output> outputs, Renderer& renderer, const Shot& shot,
                   double depth_scale) {
  OutputSet files;
  std::vector<PictureFile> pictures;
  for (const Output& output : outputs) {
    if (output.pass)
      pictures.push_back({output.path, encoding_of(*output.pass), renderer.download(*output.pass)});
    else
      files.add_text(output.path, camera_file_text({shot.camera, shot.size()}));
  }
  add_pictures(files, pictures, {depth_scale});
  files.commit();
}

}  // namespace twinlight
