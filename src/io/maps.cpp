#include "io/maps.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/decode_image.h"
#include "io/limits.h"
#include "io/named_file.h"

namespace twinlight {
namespace {

constexpr int kRed = 0, kGreen = 1, kBlue = 2, kAlpha = 3;

u32 byte_of(u32 texel, int channel) { return texel >> 8 * channel & 255; }

using TexelTest = bool (*)(u32);
bool is_bluish(u32 texel) { return byte_of(texel, kBlue) > byte_of(texel, kRed) + 32; }
bool is_not_opaque(u32 texel) { return byte_of(texel, kAlpha) < 255; }
bool is_partly_clear(u32 texel) { return byte_of(texel, kAlpha) > 15 && byte_of(texel, kAlpha) < 240; }

Image with_channel(const Image& base, int channel, const Image& source, int source_channel) {
  Image packed = {max_of(base.width, source.width), max_of(base.height, source.height)};
  packed.texels.resize(size_t(packed.width) * packed.height);
  const auto nearest = [&](const Image& image, u32 x, u32 y) {
    return image.texels[y * image.height / packed.height * image.width + x * image.width / packed.width];
  };
  tbb::parallel_for(0, packed.height, [&](int y) {
    for (int x = 0; x < packed.width; ++x)
      packed.texels[y * packed.width + x] = (nearest(base, x, y) & ~(255u << 8 * channel)) |
                                            byte_of(nearest(source, x, y), source_channel) << 8 * channel;
  });
  return packed;
}

// A picture that any number of maps use, under any number of names.
struct Source {
  const Map* map;
  ImageRole role;
  std::filesystem::path path;
  Bytes file;
  glm::ivec2 size = {0, 0};
  std::shared_ptr<const Image> decoded;
  float white = 1;
  std::string problem;
  u32 image = kNone;

  ByteSpan bytes() const { return path.empty() ? map->embedded : file.span(); }

  void attempt(auto step) try {
    if (problem.empty()) step();
  } catch (const FileError& error) {
    problem =
        fmt::format("{}{}: {}; drawing without this texture", map->place, in_quotes(map->name), error.what());
  }

  void find(const Reach& reach, ReadCache* cache) {
    if (map->made || !map->embedded.empty()) return;
    path = find_named_file(map->folder, map->name, reach);
    const bool is_found = !path.empty();
    if (!is_found) path = map->folder / map->name;  // where it may yet appear
    if (cache) cache->watch(path);
    if (!is_found) throw FileError("not found");
    reach.refuse_if_beyond(path);
  }

  void measure() {
    if (!path.empty()) file = read_file(path);
    size = map->made ? glm::ivec2(map->made->width, map->made->height) : image_size(bytes());
  }

  void decode(ReadCache* cache) {
    const auto read = [&](ReadCache::Files& /*files*/) {
      DecodedImage own = decode_image(bytes(), role);
      return std::pair(std::make_shared<const Image>(std::move(own.image)), own.white);
    };
    if (map->made)
      decoded = map->made;
    else
      std::tie(decoded, white) = cached(path.empty() ? nullptr : cache,
                                        fmt::format("image {} {}", int(role), path.native()), {path}, read);
    file = {};
  }
};

class MapPacker {
 public:
  MapPacker(const std::map<u32, Maps>& all, const Reach& reach, Scene& scene, const Warn& warn,
            ReadCache* cache)
      : scene_(scene) {
    find_sources(all, reach, cache);
    tbb::parallel_for_each(sources_, [&](Source& source) { source.attempt([&] { source.measure(); }); });
    check_size(all);
    tbb::parallel_for_each(sources_, [&](Source& source) { source.attempt([&] { source.decode(cache); }); });
    for (Source& source : sources_) {
      if (source.problem.empty()) {
        source.image = u32(scene.images.size());
        scene.images.push_back(source.decoded);
      } else {
        warn(source.problem);
      }
    }
  }

  void apply(MapKind kind, const Map& map, Material& material) {
    const Source& source = sources_[numbers_.at(name_of(kind, map))];
    if (source.image == kNone) return;
    const auto whole = [&] { return slot_for(source.image, map.sampling, map.placement); };
    switch (kind) {
      case MapKind::color:
        material.base_color_texture = whole();
        material.base_color = Vec4(Vec3(1), material.base_color.w);
        break;
      case MapKind::emission:
        material.emission_texture = whole();
        material.emission = (largest(material.emission) > 0 ? material.emission : Vec3(1)) * source.white;
        break;
      case MapKind::roughness:
        pack(material.metallic_roughness_texture, kGreen, map, source.image, kGreen);
        material.roughness = 1;
        break;
      case MapKind::metallic:
        pack(material.metallic_roughness_texture, kBlue, map, source.image, kBlue);
        material.metallic = 1;
        break;
      case MapKind::bump:
      case MapKind::normal:
        if (kind == MapKind::normal || share_where<is_bluish>(source.image) > 0.5) {
          material.normal_texture = whole();
          material.normal_scale = map.strength;
        }
        break;
      case MapKind::opacity:
        add_opacity(map, source.image, material);
    }
  }

 private:
  using Name = std::tuple<std::filesystem::path, const void*, const void*, ImageRole>;

  // Opacity goes with colour, since one file often holds both.
  static Name name_of(MapKind kind, const Map& map) {
    const bool is_color = kind == MapKind::color || kind == MapKind::opacity;
    return {map.folder / map.name, map.embedded.data(), map.made.get(),
            kind == MapKind::emission ? ImageRole::light
            : is_color                ? ImageRole::color
                                      : ImageRole::data};
  }

  void find_sources(const std::map<u32, Maps>& all, const Reach& reach, ReadCache* cache) {
    std::map<Name, size_t> by_file;
    for (const auto& [material, maps] : all)
      for (const auto& [kind, map] : maps) {
        Name name = name_of(kind, map);
        const auto [number, is_new] = numbers_.try_emplace(name);
        if (!is_new) continue;
        Source source = {&map, std::get<ImageRole>(name)};
        source.attempt([&] { source.find(reach, cache); });
        if (!source.path.empty()) scene_.linked_files.push_back(source.path);
        if (source.problem.empty()) std::get<0>(name) = identity_of(source.path);
        number->second = by_file.try_emplace(name, sources_.size()).first->second;
        if (number->second == sources_.size()) sources_.push_back(std::move(source));
      }
  }

  // Two maps that are packed together make a picture as wide as the wider, and as high as the higher.
  void check_size(const std::map<u32, Maps>& all) const {
    double decoded = 0, stored = 0;
    for (const Source& source : sources_) {
      decoded += bytes_of_image(source.size);
      stored += double(source.bytes().size());
    }
    std::set<std::pair<size_t, size_t>> pairs;
    for (const auto& [material, maps] : all)
      for (const auto& [first, second] :
           {std::pair(MapKind::color, MapKind::opacity), {MapKind::roughness, MapKind::metallic}})
        if (maps.contains(first) && maps.contains(second))
          pairs.emplace(numbers_.at(name_of(first, maps.at(first))),
                        numbers_.at(name_of(second, maps.at(second))));
    for (const auto& [a, b] : pairs)
      if (a != b) decoded += bytes_of_image(glm::max(sources_[a].size, sources_[b].size));
    check_decoded_bytes(decoded, stored, "textures");
  }

  // Any number of materials may ask about one image.
  template <TexelTest holds>
  double share_where(u32 image) {
    const std::vector<u32>& texels = scene_.images[image]->texels;
    const auto [entry, is_new] = shares_[image].try_emplace(holds);
    if (is_new)
      entry->second = double(std::ranges::count_if(texels, [](u32 texel) { return holds(texel); })) /
                      double(texels.size());
    return entry->second;
  }

  u32 image_of(TextureSlot slot) const {
    return slot.texture == kNone ? kNone : scene_.textures[slot.texture].image;
  }

  TextureSlot slot_for(u32 image, Texture sampling, TextureSlot placement) {
    sampling.image = image;
    placement.texture = u32(scene_.textures.size());
    scene_.textures.push_back(sampling);
    return placement;
  }

  // An empty slot counts as white, and takes the map's placement.
  void pack(TextureSlot& slot, int channel, const Map& map, u32 image, int source_channel) {
    const u32 base = image_of(slot);
    const auto [entry, is_new] = packed_.try_emplace({base, u32(channel), image, u32(source_channel)});
    const Image white = {1, 1, {~0u}};
    if (is_new)
      entry->second = scene_.add_image(with_channel(base == kNone ? white : *scene_.images[base], channel,
                                                    *scene_.images[image], source_channel));
    slot = base == kNone ? slot_for(entry->second, map.sampling, map.placement)
                         : slot_for(entry->second, scene_.textures[slot.texture], slot);
  }

  void add_opacity(const Map& map, u32 image, Material& material) {
    TextureSlot& slot = material.base_color_texture;
    const bool has_alpha = share_where<is_not_opaque>(image) > 0;
    // A colour map that is named again, but has no alpha, is no mask.
    if (!has_alpha && image == image_of(slot)) return;
    if (image != image_of(slot)) pack(slot, kAlpha, map, image, has_alpha ? kAlpha : kRed);
    if (material.alpha_mode == AlphaMode::opaque)
      material.alpha_mode =
          share_where<is_partly_clear>(image_of(slot)) > 0.1 ? AlphaMode::blend : AlphaMode::mask;
  }

  Scene& scene_;
  std::vector<Source> sources_;
  std::map<Name, size_t> numbers_;
  std::map<std::array<u32, 4>, u32> packed_;
  std::map<u32, std::map<TexelTest, double>> shares_;
};

}  // namespace

void add_maps(const std::map<u32, Maps>& maps, const Reach& reach, Scene& scene, const Warn& warn,
              ReadCache* cache) {
  MapPacker packer(maps, reach, scene, warn, cache);
  for (const auto& [material, own] : maps)
    for (const auto& [kind, map] : own) packer.apply(kind, map, scene.materials[material]);
}

}  // namespace twinlight
