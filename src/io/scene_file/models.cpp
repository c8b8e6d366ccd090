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
  LitBy lit_by = LitBy::nothing;
  std::vector<std::string> warnings;
  std::exception_ptr failure;
};

struct Use {
  size_t model;
  DMat4 to_world;
};

// Scales, turns about X, then Y, then Z, and translates.
DMat4 read_transform(const Value& table) {
  DVec3 angles(0), shift(0), factors(1);
  table.attempt([&] { angles = table["rotate"].vector_or(angles) * kRadiansPerDegree; },
                [&] { shift = table["translate"].vector_or(shift); },
                [&] { factors = table["scale"].factors_or(1); });
  DMat4 transform = glm::translate(DMat4(1), shift);
  for (const int axis : {2, 1, 0}) transform = glm::rotate(transform, angles[axis], DMat3(1)[axis]);
  return glm::scale(transform, factors);
}

// The same for every spelling of a path. If it fails, so will the loading, with a better message.
std::filesystem::path identity_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path canonical = std::filesystem::canonical(path, error);
  return error ? path : canonical;
}

// A failure is kept, so that failures are reported in the file's order.
void load(Model& model) try {
  Input input =
      load_input(model.path, [&](const std::string& message) { model.warnings.push_back(message); });
  model.scene = std::move(input.scene);
  model.lit_by = input.lit_by;
} catch (const FileError&) {
  model.failure = std::current_exception();
}

void add_meshes(Model& model, Scene& scene) {
  if (model.failure) std::rethrow_exception(model.failure);
  move_meshes(model.scene, scene);
}

}  // namespace

LitBy add_models(const std::vector<Value>& tables, Scene& scene, const Warn& warn) {
  std::vector<Model> models;
  std::map<std::filesystem::path, size_t> numbers;
  std::vector<Use> uses;
  for (const Value& table : tables) {
    table.allow_only({"path", "translate", "rotate", "scale"});
    const DMat4 to_world = read_transform(table);
    table.attempt([&] {
      const std::filesystem::path path = table["path"].path();
      if (is_scene_file(path)) table["path"].fail("must name a model, not another scene file");
      const auto [entry, is_new] = numbers.emplace(identity_of(path), models.size());
      if (is_new) models.push_back({table["path"], path});
      uses.push_back({entry->second, to_world});
    });
  }

  tbb::parallel_for_each(models, load);
  LitBy lit_by = LitBy::nothing;
  for (Model& model : models) {
    for (const std::string& warning : model.warnings) warn(warning);
    model.first_use.attempt([&] { model.first_use.blame([&] { add_meshes(model, scene); }); });
    if (model.lit_by != LitBy::nothing) lit_by = model.lit_by;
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
  return lit_by;
}

}  // namespace twinlight::scene_file
