// From a picture for each property, as most formats have them, to glTF's textures, which pack several into
// one.
#pragma once

#include <map>

#include "io/files.h"
#include "io/reach.h"
#include "io/read_cache.h"
#include "scene/scene.h"

namespace twinlight {

/// A bump map is used only if it turns out to hold normals.
enum class MapKind : u8 { color, emission, roughness, metallic, bump, normal, opacity };

struct Map {
  /// The picture is `made`, or else in `embedded`, or else the file that find_named_file() finds.
  std::filesystem::path folder;
  std::string name;
  ByteSpan embedded;
  std::shared_ptr<const Image> made;

  TextureSlot placement;
  Texture sampling;
  float strength = 1;  // of a normal map
  std::string place;   // what a warning starts with

  /// For formats whose v runs up the picture, and whose UVs have been turned over.
  void place_from_below(Vec2 scale, Vec2 offset) {
    placement.u_axis = {scale.x, 0};
    placement.v_axis = {0, scale.y};
    placement.offset = {offset.x, 1 - scale.y - offset.y};
  }
};

using Maps = std::map<MapKind, Map>;

/// Decodes on all cores. The keys are materials of the scene. A map replaces its factor, which exporters
/// leave at anything; only emission that is not black multiplies it. One that cannot be read is a warning.
/// Throws FileError if together they are too large.
void add_maps(const std::map<u32, Maps>& maps, const Reach& reach, Scene& scene, const Warn& warn,
              ReadCache* cache = nullptr);

}  // namespace twinlight
