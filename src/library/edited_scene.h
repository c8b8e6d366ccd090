// A scene on the host that a program changes, and what its renderer has yet to hear of that.
#pragma once

#include <twinlight/twinlight.h>

#include <utility>

#include "render/shot.h"

namespace twinlight {

/// World states the contracts. What throws changes nothing.
class EditedScene {
 public:
  explicit EditedScene(Input input);

  const std::shared_ptr<Scene>& scene() const { return scene_; }
  OwnLight own_light() const;
  /// From numbers that count from 1 to indices.
  u32 object_at(u32 number) const;
  u32 material_at(u32 number) const;

  u32 add_mesh(const MeshData& mesh, std::string name, const std::string& material, const Warn& warn);
  /// Gives its mesh.
  u32 loosen_object(u32 object);
  void set_transforms(std::span<const u32> numbers, std::span<const Matrix> transforms);
  void set_material(u32 number, const std::string& keys, const Warn& warn);
  void add_light(const std::string& keys);
  void clear_lights();
  /// Gives it the environment and the pose that the settings ask for.
  void follow(const Settings& settings);
  bool is_environment_rewritten() const;
  void pose_at(double seconds);
  /// The caller has posed it, and told the renderer.
  void note_pose(double seconds) { seconds_ = seconds; }

  /// Grows with each change.
  u64 revision() const { return revision_; }
  /// Empty if there have been none.
  const std::optional<SceneChanges>& changes() const { return changes_; }
  void forget_changes() { changes_.reset(); }

 private:
  void note(const SceneChanges& changes);
  void join(Scene part);
  void show_sun(bool shows);

  std::optional<Light> sun_of_sky_;
  OwnLight loaded_light_;
  bool has_added_lights_ = false;
  std::set<u32> made_to_glow_;  // materials, by their numbers
  std::shared_ptr<Scene> scene_;
  bool shows_sun_ = false;  // as the last light
  std::optional<EnvironmentChoice> replacement_;
  std::optional<std::filesystem::file_time_type> replacement_time_;
  std::optional<Environment> own_environment_;  // while it is replaced
  double seconds_ = 0;
  u64 revision_ = 0;
  std::optional<SceneChanges> changes_ = SceneChanges::all();
};

}  // namespace twinlight
