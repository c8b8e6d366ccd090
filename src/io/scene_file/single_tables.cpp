#include "io/scene_file/single_tables.h"

#include "io/scene_file/materials.h"
#include "io/scene_file/sections.h"
#include "io/scene_file/types.h"
#include "scene/append.h"
#include "scene/pose.h"
#include "scene/validate.h"

namespace twinlight::scene_file {
namespace {

std::string without_place(const std::string& message) {
  return message.starts_with(": ") ? message.substr(2) : message;
}

void throw_first_fault(const Value& table) {
  if (const std::vector<SceneFileFault> faults = table.faults(); !faults.empty())
    throw UsageError(without_place(faults.front().message));
}

}  // namespace

Material changed_material(const Material& material, std::string_view keys, Scene& scene, const Warn& warn) {
  static const Type type = types::table("material");
  const Value table = Value::parse(keys, type);
  throw_first_fault(table);
  // In a loop, it would multiply the same glow again and again.
  if (table["emission_strength"] && !table["emission"]) throw UsageError("emission_strength needs emission");

  Scene draft = {
      .materials = {material}, .material_names = {""}, .textures = scene.textures, .images = scene.images};
  Materials materials(draft, nullptr);
  const u32 changed = materials.in_place_of(0, table);
  throw_first_fault(table);
  materials.add_textures({}, [&](const std::string& message) { warn(without_place(message)); });
  repair(draft.materials[changed], draft.textures.size());
  scene.textures = std::move(draft.textures);
  scene.images = std::move(draft.images);
  return draft.materials[changed];
}

Scene read_lights(std::string_view keys) {
  static const Type type = types::table("light");
  const Value table = Value::parse(keys, type);
  throw_first_fault(table);
  Scene scene;
  table.attempt([&] {
    if (table["keyframes"]) table["keyframes"].fail("work only in a scene file");
    add_light(table, scene.rig.contents, scene);
  });
  throw_first_fault(table);
  place_contents(scene);
  scene.rig = {};
  validate(scene);
  return scene;
}

}  // namespace twinlight::scene_file
