#include <tbb/parallel_for_each.h>

#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "io/load_scene.h"
#include "io/scene_file/sections.h"
#include "scene/append.h"
#include "scene/place.h"

namespace twinlight::scene_file {
namespace {

struct Model {
  Value first_use;
  std::filesystem::path path;
  Scene scene;
  std::vector<std::string> warnings;
};

struct Use {
  size_t model;
  DMat4 to_world;
};

// Scales, turns about X, then Y, then Z, and translates.
DMat4 read_transform(const Value& table) {
  const DVec3 angles = table["rotate"].vector_or(DVec3(0)) * kRadiansPerDegree;
  DMat4 transform = glm::translate(DMat4(1), table["translate"].vector_or(DVec3(0)));
  for (const int axis : {2, 1, 0}) transform = glm::rotate(transform, angles[axis], DMat3(1)[axis]);
  return glm::scale(transform, table["scale"].factors_or(1));
}

// The same for every spelling of a path. If it fails, so will the loading, with a better message.
std::filesystem::path identity_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path canonical = std::filesystem::canonical(path, error);
  return error ? path : canonical;
}

void load(Model& model) {
  const Warn keep = [&](const std::string& message) { model.warnings.push_back(message); };
  model.scene = model.first_use.blame([&] { return load_scene(model.path, keep); });
}

}  // namespace

void add_models(const std::vector<Value>& tables, Scene& scene, const Warn& warn) {
  std::vector<Model> models;
  std::map<std::filesystem::path, size_t> numbers;
  std::vector<Use> uses;
  for (const Value& table : tables) {
    table.allow_only({"path", "translate", "rotate", "scale"});
    const std::filesystem::path path = table["path"].path();
    if (is_scene_file(path)) table["path"].fail("must name a model, not another scene file");
    const auto [entry, is_new] = numbers.emplace(identity_of(path), models.size());
    if (is_new) models.push_back({table["path"], path});
    uses.push_back({entry->second, read_transform(table)});
  }

  tbb::parallel_for_each(models, load);
  for (Model& model : models) {
    for (const std::string& warning : model.warnings) warn(warning);
    model.first_use.blame([&] { move_meshes(model.scene, scene); });
    scene.linked_files.push_back(model.path);
    for (const std::filesystem::path& file : model.scene.linked_files) scene.linked_files.push_back(file);
  }

  for (const Use& use : uses) {
    const Scene& model = models[use.model].scene;
    for (const Object& object : model.objects)
      scene.objects.push_back({object.name, object.mesh, use.to_world * object.to_world});
    for (const Light& light : model.lights) scene.lights.push_back(placed(light, use.to_world));
    for (const Camera& camera : model.cameras) scene.cameras.push_back(placed(camera, use.to_world));
  }
}

}  // namespace twinlight::scene_file
