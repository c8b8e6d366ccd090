#include "scene/append.h"

#include <map>
#include <utility>

#include "core/error.h"
#include "scene/place.h"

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

template <class T>
std::vector<Mounted<T>> unmounted(std::vector<T>& items) {
  std::vector<Mounted<T>> all;
  all.reserve(items.size());
  for (T& item : items) all.push_back({std::move(item)});
  return all;
}

// What no motion moves needs no node.
Contents move_rig(Scene& part, Rig& whole) {
  Rig& rig = part.rig;
  Contents contents = rig.motions.empty()
                          ? Contents{unmounted(part.objects), unmounted(part.cameras), unmounted(part.lights)}
                          : std::move(rig.contents);
  const size_t first = whole.nodes.size();
  const auto shift_all = [&](auto& items) {
    for (auto& item : items) shift(item.node, first);
  };
  shift_all(contents.objects);
  shift_all(contents.cameras);
  shift_all(contents.lights);
  shift_all(rig.motions);
  for (Deformer& deformer : rig.deformers) shift_all(deformer.joints);
  for (Node& node : rig.nodes) {
    shift(node.parent, first);
    shift(node.link, first);
  }
  move_to_end(rig.nodes, whole.nodes);
  move_to_end(rig.motions, whole.motions);
  move_to_end(rig.deformers, whole.deformers);
  return contents;
}

}  // namespace

Contents absorb(Scene part, Scene& whole) {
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
  const auto shift_vertices = [&](auto& owner) {
    shift(owner.first_position, first_position);
    shift(owner.first_normal, first_normal);
    shift(owner.first_tangent, first_tangent);
  };
  for (Mesh& mesh : part.meshes)
    for (Primitive& primitive : mesh.primitives) {
      shift(primitive.material, first_material);
      shift(primitive.first_index, first_index);
      shift_vertices(primitive);
      shift(primitive.first_color, first_color);
      for (u32& first : primitive.first_uv) shift(first, first_uv);
    }
  for (Deformer& deformer : part.rig.deformers)
    for (VertexRun& run : deformer.runs) shift_vertices(run);
  const u32 first_mesh = move_to_end(part.meshes, whole.meshes);

  move_to_end(part.linked_files, whole.linked_files);
  move_to_end(part.variant_names, whole.variant_names);
  move_to_end(part.clip_names, whole.clip_names);
  Contents contents = move_rig(part, whole.rig);
  for (Mounted<Object>& object : contents.objects) shift(object.item.mesh, first_mesh);
  return contents;
}

void add_at(const Place& place, const Contents& part, Contents& whole, std::vector<Node>& nodes) {
  std::map<u32, u32> links;
  const auto add_all = [&](const auto& from, auto& to) {
    for (const auto& [item, node] : from) {
      if (node == kNone) {
        to.push_back({placed(item, place.transform), place.node});
        continue;
      }
      const auto [link, is_new] = links.emplace(node, nodes.size());
      if (is_new) nodes.push_back({place.node, place.transform, node});
      to.push_back({item, link->second});
    }
  };
  add_all(part.objects, whole.objects);
  add_all(part.cameras, whole.cameras);
  add_all(part.lights, whole.lights);
}

}  // namespace twinlight
