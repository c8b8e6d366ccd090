#include "io/read_model.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/assimp/read_with_assimp.h"
#include "io/files.h"
#include "io/gltf/read_gltf.h"
#include "io/limits.h"
#include "io/mesh/read_obj.h"
#include "io/mesh/read_ply.h"
#include "io/mesh/read_stl.h"
#include "io/tangents.h"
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

// A model that cannot be read does not tell what it links to, and an exporter may yet be writing that.
void watch_beside(const std::filesystem::path& model, ReadCache& cache) {
  cache.watch(absolute(model).parent_path());
  for (const char* ending : {".bin", ".mtl"})
    cache.watch(std::filesystem::path(model).replace_extension(ending));
}

}  // namespace

Input read_model(const std::filesystem::path& path, const Selection& selection, const Warn& warn,
                 ReadCache* cache) {
  const std::string key = fmt::format("model {:?} {} {} {}", path.native(), selection.variants,
                                      selection.animations, selection.plays);
  auto [scene, warnings] = cached(cache, key, {path}, [&](ReadCache::Files& files) {
    std::pair<Scene, std::vector<std::string>> read;
    const Warn keep = [&](const std::string& message) {
      read.second.push_back(path.string() + ": " + message);
    };
    try {
      naming_file(path, [&] {
        read.first = read_by_ending(path, selection, keep);
        check_counts(read.first);
        validate(read.first, keep);
        add_missing_tangents(read.first);
      });
    } catch (const FileError&) {
      if (cache) watch_beside(path, *cache);
      throw;
    }
    files.insert(files.end(), read.first.linked_files.begin(), read.first.linked_files.end());
    return read;
  });
  for (const std::string& warning : warnings) warn(warning);
  return model_input(std::move(scene));
}

bool is_model_file(const std::filesystem::path& path) {
  constexpr std::string_view kEndings[] = {".gltf", ".glb", ".obj", ".ply", ".stl", ".fbx", ".dae"};
  return std::ranges::count(kEndings, ending_of(path)) > 0;
}

Input model_input(Scene model) {
  // A model without a camera is a prop, and what glows on it is a detail that would not light it.
  const bool is_lit = !model.lights.empty() || (!model.cameras.empty() && has_lamps(model));
  return {std::move(model), is_lit ? LitBy::models : LitBy::nothing};
}

}  // namespace twinlight
