#include "library/edited_scene.h"

#include <fmt/core.h>

#include <cfloat>

#include "io/scene_file/single_tables.h"
#include "library/matrices.h"
#include "library/mesh_data.h"
#include "scene/append.h"
#include "scene/inspect.h"
#include "scene/loosen.h"
#include "scene/pose.h"

namespace twinlight {
namespace {

u32 index_among(size_t count, u32 number, std::string_view kind) {
  if (number == 0 || number > count)
    throw UsageError(fmt::format("there is no {} {}; the scene has {}, counted from 1", kind, number, count));
  return number - 1;
}

// Or a loop that tries one picture after another would keep them all.
void drop_unused_textures(Scene& scene) {
  std::vector<Texture> textures;
  std::vector<std::shared_ptr<const Image>> images;
  const auto keep = [](u32& index, std::map<u32, u32>& places, const auto& all, auto& kept) {
    const auto [place, is_new] = places.emplace(index, kept.size());
    if (is_new) kept.push_back(all[index]);
    index = place->second;
  };
  std::map<u32, u32> texture_places, image_places;
  for (Material& material : scene.materials)
    for_each_slot(material, [&](TextureSlot& slot, TexelUse /*use*/) {
      if (slot.texture != kNone) keep(slot.texture, texture_places, scene.textures, textures);
    });
  for (Texture& texture : textures) keep(texture.image, image_places, scene.images, images);
  scene.textures = std::move(textures);
  scene.images = std::move(images);
}

bool is_affine(const DMat4& matrix) {
  for (int i = 0; i < 16; ++i)
    if (!(std::abs(matrix[i / 4][i % 4]) <= FLT_MAX)) return false;
  return glm::length(glm::transpose(matrix)[3] - DVec4(0, 0, 0, 1)) < 1e-6;
}

std::optional<std::filesystem::file_time_type> time_of_file(const std::optional<EnvironmentChoice>& choice) {
  const auto* path = choice ? std::get_if<std::filesystem::path>(&*choice) : nullptr;
  if (!path) return std::nullopt;
  std::error_code error;
  const auto time = last_write_time(*path, error);
  return error ? std::nullopt : std::optional(time);
}

}  // namespace

EditedScene::EditedScene(Input input)
    : sun_of_sky_(take_sun_of_sky(input)),
      loaded_light_{input.lit_by, input.scene.environment.has_value()},
      scene_(std::make_shared<Scene>(std::move(input.scene))) {}

OwnLight EditedScene::own_light() const {
  const bool is_lit_by_edits = has_added_lights_ || !made_to_glow_.empty();
  return {is_lit_by_edits ? LitBy::scene_file : loaded_light_.lit_by, loaded_light_.has_environment};
}

u32 EditedScene::object_at(u32 number) const { return index_among(scene_->objects.size(), number, "object"); }

u32 EditedScene::material_at(u32 number) const {
  return index_among(scene_->materials.size(), number, "material");
}

void EditedScene::note(const SceneChanges& changes) {
  if (!changes_) changes_.emplace();
  changes_->add(changes);
  ++revision_;
}

void EditedScene::show_sun(bool shows) {
  if (!sun_of_sky_ || std::exchange(shows_sun_, shows) == shows) return;
  shows ? scene_->lights.push_back(*sun_of_sky_) : scene_->lights.pop_back();
  note({});
}

void EditedScene::join(Scene part) {
  const bool has_objects = !part.objects.empty();
  note({.shapes = has_objects, .materials = has_objects, .textures = !part.textures.empty()});
  has_added_lights_ |= !part.lights.empty();
  if (has_emitters(part)) made_to_glow_.insert(u32(scene_->materials.size() + 1));
  const Contents contents = absorb(std::move(part), *scene_);
  show_sun(false);
  for (const auto& [object, node] : contents.objects) scene_->objects.push_back(object);
  for (const auto& [light, node] : contents.lights) scene_->lights.push_back(light);
}

u32 EditedScene::add_mesh(const MeshData& mesh, std::string name, const std::string& material,
                          const Warn& warn) {
  const u32 number = u32(scene_->objects.size() + 1);
  if (name.empty()) name = fmt::format("mesh {}", number);
  Scene part = scene_of(mesh, name, warn);
  part.materials[0] = scene_file::changed_material(part.materials[0], material, part, warn);
  join(std::move(part));
  return number;
}

u32 EditedScene::loosen_object(u32 object) {
  if (!scene_->meshes[scene_->objects[object].mesh].loose) {
    loosen(*scene_, object);
    note({.shapes = true});
  }
  ++revision_;
  return scene_->objects[object].mesh;
}

void EditedScene::set_transforms(std::span<const u32> numbers, std::span<const Matrix> transforms) {
  if (numbers.size() != transforms.size())
    throw UsageError(fmt::format("{} objects cannot have {} transforms", numbers.size(), transforms.size()));
  SceneChanges changes;
  for (size_t i = 0; i < numbers.size(); ++i) {
    changes.moves.push_back({object_at(numbers[i]), from_rows(transforms[i])});
    if (!is_affine(changes.moves.back().to_world))
      throw UsageError(fmt::format(
          "the transform of object {} must be finite, with 0, 0, 0, 1 as its last row", numbers[i]));
  }
  std::vector<Mounted<Object>>& animated = scene_->rig.contents.objects;
  for (const auto& [object, to_world] : changes.moves) {
    scene_->objects[object].to_world = to_world;
    if (object < animated.size()) animated[object].node = kNone;
  }
  note(changes);
}

void EditedScene::set_material(u32 number, const std::string& keys, const Warn& warn) {
  Material& material = scene_->materials[material_at(number)];
  const Material changed = scene_file::changed_material(material, keys, *scene_, warn);
  const SceneChanges changes = changes_between(material, changed);
  if (changed.emission != material.emission || !material.glows()) made_to_glow_.insert(number);
  if (!changed.glows()) made_to_glow_.erase(number);
  material = changed;
  if (changes.textures) drop_unused_textures(*scene_);
  note(changes);
}

void EditedScene::add_light(const std::string& keys) { join(scene_file::read_lights(keys)); }

void EditedScene::clear_lights() {
  show_sun(false);
  scene_->lights.clear();
  scene_->rig.contents.lights.clear();
  has_added_lights_ = false;
  if (!has_lamps(*scene_)) loaded_light_.lit_by = LitBy::nothing;
  note({});
}

bool EditedScene::is_environment_rewritten() const {
  const auto time = time_of_file(replacement_);
  return time && time != replacement_time_;
}

void EditedScene::follow(const Settings& settings) {
  if (const std::optional<EnvironmentChoice> wanted = replacing_environment(settings, own_light());
      wanted != replacement_ || is_environment_rewritten()) {
    const auto time = time_of_file(wanted);
    std::optional<Environment> next = wanted ? make_environment(*wanted) : std::move(own_environment_);
    if (!replacement_) own_environment_ = std::move(scene_->environment);
    scene_->environment = std::move(next);
    replacement_ = wanted;
    replacement_time_ = time;
    note({.environment = true});
  }
  show_sun(!replacement_);
  pose_at(settings.time.start.value_or(0));
}

void EditedScene::pose_at(double seconds) {
  if (std::exchange(seconds_, seconds) != seconds) note(repose(*scene_, seconds));
}

}  // namespace twinlight
