#include "scene/changes.h"

#include <algorithm>
#include <tuple>

namespace twinlight {
namespace {

template <class T>
bool have_same_bytes(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

// All of a material, and of a primitive, that clusters, trees and their labels are built from.
auto shape_of(const Material& material) {
  return std::tuple(material.alpha_mode, material.double_sided, material.transmission > 0,
                    material.is_glass());
}

auto shape_of(const Primitive& p, const Scene& scene) {
  return std::tuple(p.topology, p.first_index, p.element_count, p.first_position, p.vertex_count,
                    shape_of(scene.materials[p.material]));
}

std::vector<u32> textures_of(const Material& material) {
  std::vector<u32> textures;
  for_each_slot(material,
                [&](const TextureSlot& slot, TexelUse /*use*/) { textures.push_back(slot.texture); });
  return textures;
}

bool have_same_shapes(const Scene& a, const Scene& b) {
  const auto have_same_primitives = [&](const Mesh& first, const Mesh& second) {
    return first.input_numbers == second.input_numbers &&
           std::ranges::equal(
               first.primitives, second.primitives,
               [&](const Primitive& p, const Primitive& q) { return shape_of(p, a) == shape_of(q, b); });
  };
  return std::ranges::equal(a.meshes, b.meshes, have_same_primitives) &&
         std::ranges::equal(a.objects, b.objects, {}, &Object::mesh, &Object::mesh) &&
         have_same_bytes(a.indices, b.indices) && have_same_bytes(a.positions, b.positions) &&
         have_same_bytes(a.normals, b.normals) && have_same_bytes(a.tangents, b.tangents) &&
         have_same_bytes(a.colors, b.colors) && have_same_bytes(a.uvs, b.uvs);
}

// In the order of their first use, which is the order in which a device numbers them.
std::vector<std::pair<u32, TexelUse>> used_textures(const Scene& scene) {
  std::vector<std::pair<u32, TexelUse>> uses;
  std::vector<u8> seen(scene.textures.size());
  for (const Material& material : scene.materials)
    for_each_slot(material, [&](const TextureSlot& slot, TexelUse use) {
      if (slot.texture == kNone || (seen[slot.texture] >> int(use) & 1)) return;
      seen[slot.texture] |= 1 << int(use);
      uses.emplace_back(slot.texture, use);
    });
  return uses;
}

bool have_same_textures(const Scene& a, const Scene& b) {
  return std::ranges::equal(used_textures(a), used_textures(b), [&](const auto& first, const auto& second) {
    const Texture &s = a.textures[first.first], &t = b.textures[second.first];
    const Image &p = *a.images[s.image], &q = *b.images[t.image];
    return first.second == second.second && s.wrap_u == t.wrap_u && s.wrap_v == t.wrap_v &&
           s.nearest == t.nearest &&
           (&p == &q || (p.width == q.width && have_same_bytes(p.texels, q.texels)));
  });
}

bool have_same_environment(const Scene& a, const Scene& b) {
  if (!a.environment || !b.environment) return !a.environment && !b.environment;
  return a.environment->width == b.environment->width &&
         have_same_bytes(a.environment->radiance, b.environment->radiance);
}

}  // namespace

void SceneChanges::add(const SceneChanges& later) {
  shapes |= later.shapes;
  materials |= later.materials;
  textures |= later.textures;
  environment |= later.environment;
  moves.insert(moves.end(), later.moves.begin(), later.moves.end());
  if (shapes) moves.clear();
}

SceneChanges changes_between(const Material& before, const Material& after) {
  return {shape_of(before) != shape_of(after), true, textures_of(before) != textures_of(after)};
}

SceneChanges changes_between(const Scene& before, const Scene& after) {
  SceneChanges changes = {!have_same_shapes(before, after), true, !have_same_textures(before, after),
                          !have_same_environment(before, after)};
  for (u32 i = 0; !changes.shapes && i < after.objects.size(); ++i)
    if (after.objects[i].to_world != before.objects[i].to_world)
      changes.moves.push_back({i, after.objects[i].to_world});
  return changes;
}

}  // namespace twinlight
