#include "io/mesh/mtl_maps.h"

#include <algorithm>
#include <charconv>

#include "io/mesh/named_texture.h"
#include "io/mesh/words.h"

namespace twinlight::obj {
namespace {

constexpr int kRed = 0, kGreen = 1, kBlue = 2, kAlpha = 3;

u32 byte_of(u32 texel, int channel) { return texel >> 8 * channel & 255; }

double share_where(const Image& image, auto holds) {
  return double(std::ranges::count_if(image.texels, holds)) / double(image.texels.size());
}

// `bump` names a picture of heights for some exporters, and of normals for others.
bool holds_normals(const Image& image) {
  return share_where(image, [](u32 texel) { return byte_of(texel, kBlue) > byte_of(texel, kRed) + 32; }) >
         0.5;
}

struct MapOptions {
  Vec3 offset = {0, 0, 0}, scale = {1, 1, 1}, strength = {1, 1, 1};
  bool is_clamped = false;
  std::string name;
};

MapOptions parse_options(std::string_view line) {
  MapOptions options;
  Words words(line);
  for (Words before = words; before.next().starts_with('-'); before = words) {
    const std::string_view option = words.next();
    Vec3 unused(0);
    Vec3& values = option == "-o"    ? options.offset
                   : option == "-s"  ? options.scale
                   : option == "-bm" ? options.strength
                                     : unused;
    // Each has one argument, and may have two more numbers.
    const int most = option == "-o" || option == "-s" || option == "-t" ? 3 : option == "-mm" ? 2 : 1;
    for (int i = 0; i < most; ++i) {
      before = words;
      const std::string_view word = words.next();
      float number = 0;
      const bool is_number =
          !word.empty() && std::from_chars(word.begin(), word.end(), number).ptr == word.end();
      if (is_number) values[i] = number;
      if (option == "-clamp") options.is_clamped = word == "on";
      if (!is_number && i > 0) words = before;
    }
  }
  options.name = words.rest_of_line();
  if (options.name.size() > 1 && options.name.starts_with('"') && options.name.ends_with('"'))
    options.name = options.name.substr(1, options.name.size() - 2);
  return options;
}

}  // namespace

TextureSlot MapReader::slot_for(const MapLines& lines, const char* key, float* strength) {
  if (!lines.of_key.contains(key)) return {};
  const MapOptions options = parse_options(lines.of_key.at(key));
  if (options.name.empty()) return {};
  const auto [entry, is_new] = read_.try_emplace(lines.folder / options.name);
  if (is_new) entry->second = add_named_texture(scene_, lines.folder, options.name, warn_);
  TextureSlot slot = entry->second;
  if (slot.texture == kNone) return {};
  if (options.is_clamped) {
    scene_.textures.push_back({scene_.textures[slot.texture].image, Wrap::clamp, Wrap::clamp});
    slot.texture = u32(scene_.textures.size() - 1);
  }
  if (strength) *strength = options.strength.x;
  // The options count v from the bottom.
  slot.u_axis = {options.scale.x, 0}, slot.v_axis = {0, options.scale.y};
  slot.offset = {options.offset.x, 1 - options.scale.y - options.offset.y};
  return slot;
}

TextureSlot MapReader::with_channel(TextureSlot into, int channel, TextureSlot from, int from_channel) {
  const Image white = {1, 1, {~0u}};
  const Image &base = into.texture == kNone ? white : image_of(into), &source = image_of(from);
  Image packed = {max_of(base.width, source.width), max_of(base.height, source.height)};
  const auto nearest = [&](const Image& image, size_t x, size_t y) {
    return image.texels[y * image.height / packed.height * image.width + x * image.width / packed.width];
  };
  for (int y = 0; y < packed.height; ++y)
    for (int x = 0; x < packed.width; ++x)
      packed.texels.push_back((nearest(base, x, y) & ~(255u << 8 * channel)) |
                              byte_of(nearest(source, x, y), from_channel) << 8 * channel);

  TextureSlot slot = into.texture == kNone ? from : into;
  Texture texture = scene_.textures[slot.texture];
  texture.image = u32(scene_.images.size()), slot.texture = u32(scene_.textures.size());
  scene_.images.push_back(std::move(packed)), scene_.textures.push_back(texture);
  return slot;
}

void MapReader::apply(const MapLines& lines, Material& material) {
  // A map replaces its factor, which exporters leave at anything, even black.
  material.base_color_texture = slot_for(lines, "map_kd");
  if (material.base_color_texture.texture != kNone)
    material.base_color = Vec4(Vec3(1), material.base_color.w);
  material.emission_texture = slot_for(lines, "map_ke");
  if (material.emission_texture.texture != kNone && largest(material.emission) == 0)
    material.emission = Vec3(1);

  TextureSlot& packed = material.metallic_roughness_texture;
  if (const TextureSlot slot = slot_for(lines, "map_pr"); slot.texture != kNone)
    packed = with_channel(packed, kGreen, slot, kGreen), material.roughness = 1;
  if (const TextureSlot slot = slot_for(lines, "map_pm"); slot.texture != kNone)
    packed = with_channel(packed, kBlue, slot, kBlue), material.metallic = 1;

  for (const char* key : {"bump", "map_bump", "norm"})
    if (const TextureSlot slot = slot_for(lines, key, &material.normal_scale);
        slot.texture != kNone && holds_normals(image_of(slot)))
      material.normal_texture = slot;

  if (const TextureSlot slot = slot_for(lines, "map_d"); slot.texture != kNone) {
    const bool has_alpha =
        share_where(image_of(slot), [](u32 texel) { return byte_of(texel, kAlpha) < 255; }) > 0;
    // A colour map that is named again, but has no alpha, is no mask.
    if (!has_alpha && slot.texture == material.base_color_texture.texture) return;
    if (slot.texture != material.base_color_texture.texture)
      material.base_color_texture =
          with_channel(material.base_color_texture, kAlpha, slot, has_alpha ? kAlpha : kRed);
    const auto is_partial = [](u32 texel) {
      return byte_of(texel, kAlpha) > 15 && byte_of(texel, kAlpha) < 240;
    };
    if (material.alpha_mode == AlphaMode::opaque)
      material.alpha_mode = share_where(image_of(material.base_color_texture), is_partial) > 0.1
                                ? AlphaMode::blend
                                : AlphaMode::mask;
  }
}

}  // namespace twinlight::obj
