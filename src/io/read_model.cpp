#include "io/read_model.h"

#include "io/assimp/read_with_assimp.h"
#include "io/files.h"
#include "io/gltf/read_gltf.h"
#include "io/mesh/read_obj.h"
#include "io/mesh/read_ply.h"
#include "io/mesh/read_stl.h"
#include "scene/inspect.h"
#include "scene/validate.h"

namespace twinlight {
namespace {

Scene read_by_ending(const std::filesystem::path& path, const Selection& selection, const Warn& warn) {
  const std::string ending = ending_of(path);
  if (ending == ".gltf" || ending == ".glb") return read_gltf(path, selection, warn);
  if (ending == ".obj") return read_obj(path, warn);
  if (ending == ".ply") return read_ply(path, warn);
  if (ending == ".stl") return read_stl(path);
  if (ending == ".fbx" || ending == ".dae") return read_with_assimp(path, selection, warn);
  throw FileError(
      "cannot be read: a model's name must end in .gltf, .glb, .obj, .ply, .stl, .fbx or .dae, and a scene's "
      "in .toml");
}

}  // namespace

Input read_model(const std::filesystem::path& path, const Selection& selection, const Warn& warn) {
  const Warn name_and_warn = [&](const std::string& message) { warn(path.string() + ": " + message); };
  return naming_file(path, [&] {
    Scene scene = read_by_ending(path, selection, name_and_warn);
    validate(scene, name_and_warn);
    return model_input(std::move(scene));
  });
}

Input model_input(Scene model) {
  // A model without a camera is a prop, and what glows on it is a detail that would not light it.
  const bool is_lit = !model.lights.empty() || (!model.cameras.empty() && has_lamps(model));
  return {std::move(model), is_lit ? LitBy::models : LitBy::nothing};
}

}  // namespace twinlight
