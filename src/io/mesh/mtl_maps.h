// From the maps of an MTL material to glTF's textures, which pack several into one picture.
#pragma once

#include <map>

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight::obj {

struct MapLines {
  std::map<std::string, std::string> of_key;  // the options and the file's name
  std::filesystem::path folder;
};

class MapReader {
 public:
  MapReader(Scene& scene, const Warn& warn) : scene_(scene), warn_(warn) {}

  void apply(const MapLines& lines, Material& material);

 private:
  /// Empty if there is no such map, or it cannot be read.
  TextureSlot slot_for(const MapLines& lines, const char* key, float* strength = nullptr);
  const Image& image_of(TextureSlot slot) const { return scene_.images[scene_.textures[slot.texture].image]; }
  /// A new texture: `into`, or white, with one channel taken from `from`.
  TextureSlot with_channel(TextureSlot into, int channel, TextureSlot from, int from_channel);

  Scene& scene_;
  const Warn& warn_;
  std::map<std::filesystem::path, TextureSlot> read_;
};

}  // namespace twinlight::obj
