#include "scene/append.h"

#include <utility>

#include "core/error.h"

namespace twinlight {
namespace {

// Gives the place of the first that was moved.
template <class T>
u32 move_to_end(std::vector<T>& part, std::vector<T>& whole) {
  const size_t first = whole.size();
  if (first + part.size() >= kNone) throw FileError("the models together have too many vertices or indices");
  std::vector<T> moved = std::exchange(part, {});
  if (first == 0)
    whole = std::move(moved);
  else
    whole.insert(whole.end(), std::make_move_iterator(moved.begin()), std::make_move_iterator(moved.end()));
  return u32(first);
}

void shift(u32& index, size_t by) {
  if (index != kNone) index += u32(by);
}

}  // namespace

void move_meshes(Scene& part, Scene& whole) {
  const u32 first_image = move_to_end(part.images, whole.images);
  for (Texture& texture : part.textures) shift(texture.image, first_image);
  const u32 first_texture = move_to_end(part.textures, whole.textures);
  for (Material& material : part.materials)
    for_each_slot(material, [&](TextureSlot& slot, TexelUse /*use*/) { shift(slot.texture, first_texture); });
  const u32 first_material = move_to_end(part.materials, whole.materials);
  move_to_end(part.material_names, whole.material_names);

  const u32 first_index = move_to_end(part.indices, whole.indices);
  const u32 first_position = move_to_end(part.positions, whole.positions);
  const u32 first_normal = move_to_end(part.normals, whole.normals);
  const u32 first_tangent = move_to_end(part.tangents, whole.tangents);
  const u32 first_color = move_to_end(part.colors, whole.colors);
  const u32 first_uv = move_to_end(part.uvs, whole.uvs);
  for (Mesh& mesh : part.meshes)
    for (Primitive& primitive : mesh.primitives) {
      shift(primitive.material, first_material);
      shift(primitive.first_index, first_index);
      shift(primitive.first_position, first_position);
      shift(primitive.first_normal, first_normal);
      shift(primitive.first_tangent, first_tangent);
      shift(primitive.first_color, first_color);
      for (u32& first : primitive.first_uv) shift(first, first_uv);
    }
  const u32 first_mesh = move_to_end(part.meshes, whole.meshes);
  for (Object& object : part.objects) shift(object.mesh, first_mesh);
}

}  // namespace twinlight
