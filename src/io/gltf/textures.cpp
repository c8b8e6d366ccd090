#include "io/gltf/textures.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <map>

#include "io/decode_image.h"
#include "io/gltf/uri.h"
#include "io/limits.h"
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

// Images that name one file or one view are decoded once.
class ImageReader {
 public:
  explicit ImageReader(const Document& document) : document_(document) {}

  void want(u32 index, ImageRole role) {
    const Json json = document_["images"].item(index);
    Wanted wanted = {index, role, json["uri"].text_or(""),
                     json["uri"] ? nullptr : &document_.view(json["bufferView"])};
    if (!wanted.view && !is_data_uri(wanted.uri))
      wanted.attempt(
          [&] { wanted.path = identity_of(file_of_uri(wanted.uri, document_.folder(), document_.reach())); });
    const bool may_be_shared = wanted.view || !wanted.path.empty();
    places_[index] = may_be_shared
                         ? shared_.try_emplace({wanted.path, wanted.view}, wanted_.size()).first->second
                         : wanted_.size();
    if (places_[index] == wanted_.size()) wanted_.push_back(std::move(wanted));
  }

  void read(Scene& scene, std::vector<std::string>& warnings) {
    tbb::parallel_for_each(wanted_, [](Wanted& wanted) { wanted.attempt([&] { wanted.measure(); }); });
    double decoded = 0, stored = document_.stored_bytes();
    for (const Wanted& wanted : wanted_) {
      decoded += bytes_of_image(wanted.size);
      stored += wanted.path.empty() ? 0 : double(wanted.file.size());
    }
    check_decoded_bytes(decoded, stored, "textures");
    tbb::parallel_for_each(wanted_, [](Wanted& wanted) { wanted.attempt([&] { wanted.decode(); }); });
    for (Wanted& wanted : wanted_) {
      if (wanted.problem.empty())
        wanted.number = scene.add_image(std::move(wanted.image));
      else
        warnings.push_back(wanted.problem);
    }
  }

  /// In the scene, or kNone.
  u32 number_of(u32 index) const { return wanted_[places_.at(index)].number; }

 private:
  struct Wanted {
    u32 index;
    ImageRole role;
    std::string_view uri;
    const BufferView* view;
    std::filesystem::path path;
    Bytes file;
    glm::ivec2 size = {0, 0};
    Image image;
    std::string problem;
    u32 number = kNone;

    ByteSpan bytes() const { return view ? view->bytes() : file.span(); }
    void measure() {
      if (!view) file = is_data_uri(uri) ? read_data_uri(uri) : read_file(path);
      size = image_size(bytes());
    }
    void decode() {
      image = decode_image(bytes(), role).image;
      file = {};
    }
    void attempt(auto step) try {
      if (problem.empty()) step();
    } catch (const FileError& error) {
      problem = fmt::format("/images/{}: {}{}; drawing without this texture", index,
                            view ? "" : describe_uri(uri) + ": ", error.what());
    }
  };

  const Document& document_;
  std::vector<Wanted> wanted_;
  std::map<u32, size_t> places_;  // by the file's number
  std::map<std::pair<std::filesystem::path, const BufferView*>, size_t> shared_;
};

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
    for_each_slot(material, [&](TextureSlot& slot, TexelUse use) {
      if (slot.texture != kNone) visit(slot, use);
    });
}

}  // namespace

std::vector<std::string> read_textures(const Document& document, std::span<const MeshUse> meshes,
                                       Scene& scene) {
  drop_slots_of_unused_materials(document, meshes, scene);
  std::vector<std::string> warnings;
  std::map<u32, Texture> textures;
  std::map<u32, ImageRole> used_images;
  for_each_used_slot(scene, [&](const TextureSlot& slot, TexelUse use) {
    const Json json = document["textures"].item(slot.texture);
    const auto [entry, is_new] = textures.emplace(slot.texture, read_texture(document, json));
    if (entry->second.image != kNone)
      used_images.emplace(entry->second.image, use == TexelUse::srgb ? ImageRole::color : ImageRole::data);
    else if (is_new)
      warnings.push_back(fmt::format(
          "/textures/{}: has no image in a supported format; drawing without this texture", slot.texture));
  });

  ImageReader images(document);
  for (const auto& [index, role] : used_images) images.want(index, role);
  images.read(scene, warnings);
  std::map<u32, u32> texture_numbers;
  for (auto& [index, texture] : textures) {
    if (texture.image != kNone) texture.image = images.number_of(texture.image);
    texture_numbers[index] = texture.image == kNone ? kNone : u32(scene.textures.size());
    if (texture.image != kNone) scene.textures.push_back(texture);
  }
  for_each_used_slot(
      scene, [&](TextureSlot& slot, TexelUse /*use*/) { slot.texture = texture_numbers.at(slot.texture); });
  return warnings;
}

}  // namespace twinlight::gltf
