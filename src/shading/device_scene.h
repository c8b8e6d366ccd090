// A scene in one device's memory, and what the host knows about it. Structures that only one mode needs are
// that mode's to build.
#pragma once

#include <memory>

#include "compute/buffer.h"
#include "scene/changes.h"
#include "shading/albedo_tables.h"
#include "shading/scene_view.h"
#include "shading/textures.h"

namespace twinlight {

/// Where a mesh's elements lie in SceneView::elements.
struct MeshRange {
  u32 first_element, element_count;
  Box box;  // in the mesh's own space
};

class DeviceScene {
 public:
  DeviceScene(Device& device, std::shared_ptr<const Scene> scene);

  /// Uploads what has changed, apart from the moves. view() keeps its address.
  void update(Device& device, std::shared_ptr<const Scene> scene, const SceneChanges& changes);

  /// The view's pointers and origin() stay as they are.
  void move_objects(Device& device, std::span<const ObjectMove> moves);
  /// The mesh must have loose vertices. Both arrays are where kernels can read them, and `box` holds the
  /// positions. Null normals stay as they are.
  void move_vertices(Device& device, u32 mesh, const Vec3* positions, const Vec3* normals, const Box& box);
  /// Moves origin() if the scene has moved far from it, and tells whether it did.
  bool follow_with_origin(Device& device);
  const DMat4& to_world(u32 object) const { return source_->objects[object].to_world; }

  const Scene& source() const { return *source_; }
  const SceneView& view() const { return view_; }
  const Textures& textures() const { return textures_; }

  /// The place in the file's coordinates that is zero on the device. It is moved only for a scene so far away
  /// that floats would lose its detail.
  DVec3 origin() const { return origin_; }
  /// On the device. It may be loose, and is a point at zero for an empty scene.
  Box bounds() const { return bounds_; }
  const std::vector<Box>& object_boxes() const { return object_boxes_; }
  const std::vector<PlacedObject>& objects() const { return objects_; }
  const std::vector<MeshRange>& meshes() const { return meshes_; }
  /// Whether any mesh has points or lines.
  bool has_strokes() const { return has_strokes_; }

 private:
  void upload_materials(Device& device, bool with_textures);
  void upload_meshes(Device& device);
  DVec3 best_origin() const;
  void place_objects();
  void place_object(u32 object);
  void find_bounds();
  void upload_lights(Device& device);
  void upload_environment(Device& device);

  std::shared_ptr<const Scene> source_;
  Textures textures_;
  Workspace shape_arrays_;
  AlbedoTables albedos_;
  Buffer<Material> materials_;
  Buffer<PrimitiveLayout> primitives_;
  Buffer<PunctualLight> lights_;
  Buffer<Vec3> environment_;

  SceneView view_ = {};
  DVec3 origin_ = {0, 0, 0};
  Box bounds_ = {};
  std::vector<Box> object_boxes_;
  std::vector<PlacedObject> objects_;
  PlacedObject* objects_on_device_ = nullptr;
  std::vector<MeshRange> meshes_;

  bool has_strokes_ = false;
};

}  // namespace twinlight
