// A scene as kernels see it: pointers into one device's memory.
#pragma once

#include "shading/albedo_table.h"
#include "shading/environment_map.h"
#include "shading/punctual_light.h"
#include "shading/texture.h"

namespace twinlight {

struct alignas(16) PlacedObject {
  Affine to_world;
  /// The inverse of to_world's matrix is to_object / determinant. Kept apart, they serve a flattened object
  /// too.
  Basis to_object;
  float determinant;  // not negative
  float stretch;      // no length grows by more than this factor
  u32 is_mirrored;
  u32 first_id;       // an element's id is this plus its number within the mesh
  u32 first_element;  // of the mesh, in SceneView::elements

  template <Real F = float>
  TL_INLINE Vec3Of<F> normal_to_world(Vec3Of<F> normal) const {
    return to_object.to_world(normal);
  }
};

/// A triangle, line or point of a mesh. The last two repeat their last corner.
struct alignas(16) Corners {
  u32 vertices[3];  // in SceneView::positions
  u32 primitive;
};

/// A Primitive, for kernels. Each offset leads from a vertex to its place in that attribute's array.
struct alignas(16) PrimitiveLayout {
  u32 material;
  Topology topology;
  bool has_normals, has_tangents, has_colors;
  bool has_uvs[2];
  bool has_plain_uvs;  // its material has textures, and reads them all at the first set as it is
  bool is_layered;     // its material is
  u32 normal_offset, tangent_offset, color_offset;
  u32 uv_offsets[2];
};

struct SceneView {
  const PlacedObject* objects;
  const u32* first_ids;     // of each object, again: a search reads only these
  const u32* object_guide;  // the object that holds id i << guide_shift
  int guide_shift;
  const Corners* elements;
  const u32* input_numbers;  // of each of those; null if no mesh has any
  const PrimitiveLayout* primitives;
  const Vec3 *positions, *normals;
  const Aligned<Vec4>*tangents, *colors;
  const Aligned<Vec2>* uvs;
  const Material* materials;
  TextureView textures;
  AlbedoTable albedo_table;
  EnvironmentMap environment;  // black if there is none
  const PunctualLight* lights;
  u32 light_count;
  bool has_layers, has_glass, has_thin_glass, has_blending;  // in any material
  Vec3 origin;                                               // what the file calls the device's zero

  TL_INLINE u32 object_of(u32 id) const {
    const u32* guide = object_guide + (id >> guide_shift);
    return find_interval(guide[0], guide[1] + 1, id, [&](u32 object) { return first_ids[object]; });
  }
};

}  // namespace twinlight
