#include "dataset/recipe/staging.h"

#include <glm/gtc/matrix_transform.hpp>

#include "core/sampler.h"
#include "dataset/recipe/trellis_lights.h"
#include "dataset/recipe/views.h"
#include "io/files.h"
#include "io/load_scene.h"
#include "render/shot.h"
#include "scene/inspect.h"
#include "scene/pose.h"

namespace twinlight::dataset {
namespace {

// From NeRF's distance and in its field of view, a cube of this side is always in the picture.
constexpr double kNerfSide = 1.5;

// Into the dataset's world. Blender takes STL and PLY to have +Z up already.
DMat4 turn_of(const std::filesystem::path& input, const std::optional<DVec3>& given_up) {
  const std::string ending = ending_of(input);
  const DVec3 up = given_up.value_or(ending == ".stl" || ending == ".ply" ? DVec3(0, 0, 1) : DVec3(0, 1, 0));
  const DMat3 axes(look_at(up, DVec3(0), up));  // X stays as it is, if it can
  return {glm::transpose(axes)};
}

// TRELLIS takes the corners of each object's own box, which is loose for a turned one.
Bounds bounds_of_boxes(const Scene& scene, const DMat4& turn) {
  const std::vector<Box> boxes = mesh_boxes(scene);
  Bounds bounds;
  for (const Object& object : scene.objects)
    if (!object.is_hidden()) bounds.add(around_corners(boxes[object.mesh], turn * object.to_world));
  return bounds;
}

Staging normalize(Scene& scene, const std::filesystem::path& input, const Recipe& recipe) {
  const DMat4 turn = turn_of(input, recipe.settings.camera.up);
  const Bounds bounds = recipe.is_trellis() ? bounds_of_boxes(scene, turn) : world_bounds(scene, turn);
  if (bounds.is_empty()) throw FileError(input.string() + ": renders empty: there is nothing to draw");
  const DVec3 size = bounds.high - bounds.low;
  const double side = recipe.layout == Layout::nerf ? kNerfSide : 1,
               scale = side / max_of(size.x, max_of(size.y, size.z));
  if (!std::isnormal(scale)) throw FileError(input.string() + ": renders empty: it is a single point");
  const DVec3 offset = DVec3(0) - bounds.center() * scale;

  const DMat4 placement =
      glm::transpose(kToDatasetWorld) * glm::scale(glm::translate(DMat4(1), offset), DVec3(scale)) * turn;
  for (Object& object : scene.objects) object.to_world = placement * object.to_world;
  // Tinted glass keeps its colour.
  for (Material& material : scene.materials)
    material.absorption =
        glm::min(DVec3(material.absorption) / scale, DVec3(std::numeric_limits<float>::max()));
  return {side, scale, offset};
}

}  // namespace

StagedAsset stage_asset(const std::filesystem::path& input, std::string_view name, const Recipe& recipe,
                        const Warn& warn) {
  const auto scene = std::make_shared<Scene>(load_scene(input, warn, recipe.settings.selection));
  if (const double seconds = recipe.settings.time.start.value_or(0); seconds > 0) pose(*scene, seconds);
  scene->rig = {};
  scene->cameras = {};
  scene->lights = {};
  scene->environment = {};
  for (Object& object : scene->objects)
    if (object.is_light) object.to_world = glm::scale(DMat4(1), DVec3(0));  // the others keep their ids
  Staging staging = normalize(*scene, input, recipe);

  if (recipe.environments.empty()) scene->lights = {trellis_key_light()};
  if (const size_t count = recipe.environments.size(); count > 0) {
    const EnvironmentChoice& chosen = recipe.environments[hash(recipe.key_of(name)) % count];
    if (count > 1) scene->environment = make_environment(chosen);
    if (recipe.settings.environment.value_or(chosen) != chosen)
      staging.environment_name = std::get<std::filesystem::path>(chosen).filename();
  }
  return {scene, staging};
}

std::optional<Environment> shared_environment(const Recipe& recipe) {
  if (recipe.environments.empty()) return trellis_environment();
  return recipe.environments.size() == 1 ? make_environment(recipe.environments.front()) : std::nullopt;
}

}  // namespace twinlight::dataset
