#include "io/maps.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <array>

#include "io/decode_image.h"
#include "io/named_file.h"

namespace twinlight {
namespace {

constexpr int kRed = 0, kGreen = 1, kBlue = 2, kAlpha = 3;

u32 byte_of(u32 texel, int channel) { return texel >> 8 * channel & 255; }

double share_where(const Image& image, auto holds) {
  return double(std::ranges::count_if(image.texels, holds)) / double(image.texels.size());
}

bool holds_normals(const Image& image) {
  const auto is_bluish = [](u32 texel) { return byte_of(texel, kBlue) > byte_of(texel, kRed) + 32; };
  return share_where(image, is_bluish) > 0.5;
}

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

// A picture that any number of maps use.
struct Source {
  const Map* map;
  ImageRole role;
  std::filesystem::path path;
  std::shared_ptr<const Image> decoded;
  float white = 1;
  std::string problem;
  u32 image = kNone;

  void decode(ReadCache* cache) try {
    const auto from = [&](ByteSpan bytes) {
      DecodedImage own = decode_image(bytes, role);
      return std::pair(std::make_shared<const Image>(std::move(own.image)), own.white);
    };
    if (map->made) {
      decoded = map->made;
    } else if (!map->embedded.empty()) {
      std::tie(decoded, white) = from(map->embedded);
    } else {
      path = find_named_file(map->folder, map->name);
      const bool is_found = !path.empty();
      if (!is_found) path = map->folder / map->name;  // where it may yet appear
      if (cache) cache->watch(path);
      if (!is_found) throw FileError("not found");
      std::tie(decoded, white) =
          cached(cache, fmt::format("image {} {}", int(role), path.native()), {path},
                 [&](ReadCache::Files& /*files*/) { return from(read_file(path).span()); });
    }
  } catch (const FileError& error) {
    problem =
        fmt::format("{}{}: {}; drawing without this texture", map->place, in_quotes(map->name), error.what());
  }
};

class MapPacker {
 public:
  MapPacker(const std::map<u32, Maps>& all, Scene& scene, const Warn& warn, ReadCache* cache)
      : scene_(scene) {
    for (const auto& [material, maps] : all)
      for (const auto& [kind, map] : maps)
        if (numbers_.emplace(identity_of(kind, map), sources_.size()).second)
          sources_.push_back({&map, std::get<ImageRole>(identity_of(kind, map))});
    tbb::parallel_for_each(sources_, [&](Source& source) { source.decode(cache); });
    for (Source& source : sources_) {
      if (!source.path.empty()) scene.linked_files.push_back(source.path);
      if (source.problem.empty())
        source.image = u32(scene.images.size()), scene.images.push_back(source.decoded);
      else
        warn(source.problem);
    }
  }

  void apply(MapKind kind, const Map& map, Material& material) {
    const Source& source = sources_[numbers_.at(identity_of(kind, map))];
    if (source.image == kNone) return;
    const auto whole = [&] { return slot_for(source.image, map.sampling, map.placement); };
    switch (kind) {
      case MapKind::color:
        material.base_color_texture = whole(), material.base_color = Vec4(Vec3(1), material.base_color.w);
        break;
      case MapKind::emission:
        material.emission_texture = whole();
        material.emission = (largest(material.emission) > 0 ? material.emission : Vec3(1)) * source.white;
        break;
      case MapKind::roughness:
        pack(material.metallic_roughness_texture, kGreen, map, source.image, kGreen), material.roughness = 1;
        break;
      case MapKind::metallic:
        pack(material.metallic_roughness_texture, kBlue, map, source.image, kBlue), material.metallic = 1;
        break;
      case MapKind::bump:
      case MapKind::normal:
        if (kind == MapKind::normal || holds_normals(*scene_.images[source.image]))
          material.normal_texture = whole(), material.normal_scale = map.strength;
        break;
      case MapKind::opacity:
        add_opacity(map, source.image, material);
    }
  }

 private:
  using Identity = std::tuple<std::filesystem::path, const void*, const void*, ImageRole>;

  // Opacity goes with colour, since one file often holds both.
  static Identity identity_of(MapKind kind, const Map& map) {
    const bool is_color = kind == MapKind::color || kind == MapKind::opacity;
    return {map.folder / map.name, map.embedded.data(), map.made.get(),
            kind == MapKind::emission ? ImageRole::light
            : is_color                ? ImageRole::color
                                      : ImageRole::data};
  }

  u32 image_of(TextureSlot slot) const {
    return slot.texture == kNone ? kNone : scene_.textures[slot.texture].image;
  }

  TextureSlot slot_for(u32 image, Texture sampling, TextureSlot placement) {
    sampling.image = image, placement.texture = u32(scene_.textures.size());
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
    const bool has_alpha =
        share_where(*scene_.images[image], [](u32 texel) { return texel >> 24 < 255; }) > 0;
    // A colour map that is named again, but has no alpha, is no mask.
    if (!has_alpha && image == image_of(slot)) return;
    if (image != image_of(slot)) pack(slot, kAlpha, map, image, has_alpha ? kAlpha : kRed);
    const auto is_partial = [](u32 texel) { return texel >> 24 > 15 && texel >> 24 < 240; };
    if (material.alpha_mode == AlphaMode::opaque)
      material.alpha_mode =
          share_where(*scene_.images[image_of(slot)], is_partial) > 0.1 ? AlphaMode::blend : AlphaMode::mask;
  }

  Scene& scene_;
  std::vector<Source> sources_;
  std::map<Identity, size_t> numbers_;
  std::map<std::array<u32, 4>, u32> packed_;
};

}  // namespace

void add_maps(const std::map<u32, Maps>& maps, Scene& scene, const Warn& warn, ReadCache* cache) {
  MapPacker packer(maps, scene, warn, cache);
  for (const auto& [material, own] : maps)
    for (const auto& [kind, map] : own) packer.apply(kind, map, scene.materials[material]);
}

}  // namespace twinlight
