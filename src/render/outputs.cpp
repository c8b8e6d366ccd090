#include "render/outputs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "io/files.h"
#include "render/camera_file.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCamera = "camera";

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

void check_can_create(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw WriteError(path, "it is a folder");
  fs::path folder = fs::absolute(path).parent_path();
  while (!fs::exists(folder, ignored)) folder = folder.parent_path();
  if (!fs::is_directory(folder, ignored)) throw WriteError(path, folder.string() + " is not a folder");
  if (access(folder.c_str(), W_OK | X_OK) != 0)
    throw WriteError(path, std::generic_category().message(errno));
}

// Only a link can make two files one if their own names differ.
bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (a.filename() != b.filename() && !fs::exists(a, error)) return false;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(b), error);
}

constexpr std::string_view kFrameField = "{frame";

bool is_numbered(const Output& output) { return output.path.native().find(kFrameField) != std::string::npos; }

std::string with_frame_number(std::string name, u32 frame) {
  for (size_t at = 0; (at = name.find(kFrameField, at)) != std::string::npos;) {
    const std::string_view rest = std::string_view(name).substr(at + kFrameField.size());
    const bool is_padded =
        rest.starts_with(":0") && rest.size() > 3 && std::isdigit(u8(rest[2])) && rest[3] == '}';
    if (!is_padded && !rest.starts_with('}'))
      throw UsageError(
          fmt::format("{}: a frame's number is written {{frame}}, or {{frame:04}} for four digits", name));
    name.replace(at, kFrameField.size() + (is_padded ? 4 : 1),
                 fmt::format("{:0{}}", frame, is_padded ? rest[2] - '0' : 1));
  }
  return name;
}

}  // namespace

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
  return make_output(is_named ? text.substr(0, equals) : format_of(Pass::color).name, file);
}

bool are_numbered(std::span<const Output> outputs) {
  if (std::ranges::none_of(outputs, is_numbered)) return false;
  if (const auto plain = std::ranges::find_if_not(outputs, is_numbered); plain != outputs.end())
    throw UsageError(
        fmt::format("{}: in a sequence, every output needs {{frame:04}} in its name", plain->path.string()));
  return true;
}

std::vector<Output> with_frame_number(std::vector<Output> outputs, u32 frame) {
  for (Output& output : outputs) output.path = with_frame_number(output.path, frame);
  return outputs;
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
