#include "io/gltf/textures.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <map>

#include "io/decode_image.h"
#include "io/gltf/uri.h"
#include "io/pictures/ktx.h"

namespace twinlight::gltf {
namespace {

constexpr u64 kNearest = 9728, kClampToEdge = 33071, kMirroredRepeat = 33648;

Wrap read_wrap(Json json) {
  const u64 mode = json.integer_or(0);
  return mode == kClampToEdge ? Wrap::clamp : mode == kMirroredRepeat ? Wrap::mirror : Wrap::repeat;
}

// Its image is one of the file's, or kNone.
Texture read_texture(const Document& document, Json json) {
  const Json webp = json.extension("EXT_texture_webp")["source"];
  const Json ktx = json.extension("KHR_texture_basisu")["source"];
  const Json source = webp ? webp : json["source"] ? json["source"] : ktx;
  if (ktx && !webp && !json["source"] && !kReadsKtx2) ktx.fail(kLacksKtx2);
  const Json sampler = json["sampler"] ? json["sampler"].pick_from(document["samplers"]) : Json();
  return {.image = source ? source.index_into(document["images"]) : kNone,
          .wrap_u = read_wrap(sampler["wrapS"]),
          .wrap_v = read_wrap(sampler["wrapT"]),
          .nearest = sampler["magFilter"].integer_or(0) == kNearest};
}

struct WantedImage {
  Image image;
  std::string problem;
  u32 number = kNone;  // in the scene
};

void decode(const Document& document, Json json, WantedImage& wanted) {
  const std::string_view uri = json["uri"].text_or("");
  const BufferView* view = json["uri"] ? nullptr : &document.view(json["bufferView"]);
  try {
    wanted.image = decode_image(view ? view->bytes() : read_uri(uri, document.folder()).span()).image;
  } catch (const FileError& error) {
    wanted.problem = fmt::format("{}: {}{}; drawing without this texture", json.path(),
                                 view ? "" : describe_uri(uri) + ": ", error.what());
  }
}

void drop_slots_of_unused_materials(const Document& document, std::span<const MeshUse> meshes, Scene& scene) {
  std::vector<bool> is_used(scene.materials.size());
  for (const MeshUse& mesh : meshes)
    for (const Json primitive : mesh.json["primitives"].items())
      if (const u32 material = document.material_of(primitive); material != kNone) is_used[material] = true;
  for (size_t i = 0; i < is_used.size(); ++i)
    if (!is_used[i])
      for_each_slot(scene.materials[i], [](TextureSlot& slot, TexelUse /*use*/) { slot = {}; });
}

template <class Visit>
void for_each_used_slot(Scene& scene, Visit visit) {
  for (Material& material : scene.materials)
    for_each_slot(material, [&](TextureSlot& slot, TexelUse /*use*/) {
      if (slot.texture != kNone) visit(slot);
    });
}

}  // namespace

std::vector<std::string> read_textures(const Document& document, std::span<const MeshUse> meshes,
                                       Scene& scene) {
  drop_slots_of_unused_materials(document, meshes, scene);
  std::vector<std::string> warnings;
  std::map<u32, Texture> textures;
  std::map<u32, WantedImage> images;
  for_each_used_slot(scene, [&](const TextureSlot& slot) {
    const Json json = document["textures"].item(slot.texture);
    const auto [entry, is_new] = textures.emplace(slot.texture, read_texture(document, json));
    if (entry->second.image != kNone)
      images.try_emplace(entry->second.image);
    else if (is_new)
      warnings.push_back(json.path() + ": has no image in a supported format; drawing without this texture");
  });

  tbb::parallel_for_each(
      images, [&](auto& entry) { decode(document, document["images"].item(entry.first), entry.second); });

  for (auto& [index, wanted] : images) {
    if (!wanted.problem.empty()) {
      warnings.push_back(wanted.problem);
      continue;
    }
    wanted.number = scene.add_image(std::move(wanted.image));
  }
  std::map<u32, u32> texture_numbers;
  for (auto& [index, texture] : textures) {
    if (texture.image != kNone) texture.image = images.at(texture.image).number;
    texture_numbers[index] = texture.image == kNone ? kNone : u32(scene.textures.size());
    if (texture.image != kNone) scene.textures.push_back(texture);
  }
  for_each_used_slot(scene, [&](TextureSlot& slot) { slot.texture = texture_numbers.at(slot.texture); });
  return warnings;
}

}  // namespace twinlight::gltf
