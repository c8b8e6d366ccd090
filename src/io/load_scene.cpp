#include "io/load_scene.h"

#include <vector>

#include "io/files.h"
#include "io/gltf/read_gltf.h"
#include "io/mesh/read_obj.h"
#include "io/mesh/read_ply.h"
#include "io/mesh/read_stl.h"
#include "io/scene_file/read_scene_file.h"
#include "scene/inspect.h"
#include "scene/validate.h"

namespace twinlight {
namespace {

Scene read_model(const std::filesystem::path& path, const Warn& warn) {
  const std::string ending = ending_of(path);
  if (ending == ".gltf" || ending == ".glb") return read_gltf(path, warn);
  if (ending == ".obj") return read_obj(path, warn);
  if (ending == ".ply") return read_ply(path, warn);
  if (ending == ".stl") return read_stl(path);
  throw FileError(
      "cannot be read: a model's name must end in .gltf, .glb, .obj, .ply or .stl, and a scene's in .toml");
}

}  // namespace

Input load_input(const std::filesystem::path& path, const Warn& warn, Faults faults) {
  // Held back so that what `warn` throws reaches the caller as it is, and a failure is the only line.
  std::vector<std::string> warnings;
  const Warn keep = [&](const std::string& message) { warnings.push_back(message); };
  const Warn name_and_keep = [&](const std::string& message) { keep(path.string() + ": " + message); };
  const auto pass_warnings_on = [&] {
    if (warn)
      for (const std::string& warning : warnings) warn(warning);
  };
  Input input;
  try {
    input = is_scene_file(path) ? read_scene_file(path, keep, faults)
                                : Input{naming_file(path, [&] { return read_model(path, name_and_keep); })};
  } catch (const SceneFileFaults&) {
    pass_warnings_on();
    throw;
  }
  naming_file(path, [&] { validate(input.scene, name_and_keep); });
  pass_warnings_on();
  if (is_scene_file(path)) return input;
  return model_input(std::move(input.scene));
}

Scene load_scene(const std::filesystem::path& path, const Warn& warn) { return load_input(path, warn).scene; }

Input model_input(Scene model) {
  // A model without a camera is a prop, and what glows on it is a detail that would not light it.
  const bool is_lit = !model.lights.empty() || (!model.cameras.empty() && has_emitters(model));
  return {std::move(model), is_lit ? LitBy::models : LitBy::nothing};
}

bool is_scene_file(const std::filesystem::path& path) { return ending_of(path) == ".toml"; }

}  // namespace twinlight
