// The materials of a scene file: named ones, inline ones, and changes to those of models.
#pragma once

#include <set>

#include "io/maps.h"
#include "io/scene_file/value.h"

namespace twinlight::scene_file {

/// Each number that it gives is a material of the scene.
class Materials {
 public:
  Materials(Scene& scene, ReadCache* cache) : scene_(scene), cache_(cache) {}

  /// The name is the table's key. Of two with one name, the first counts.
  void define(const Value& table);
  /// From a name, a table or nothing.
  u32 for_shape(const Value& choice, const std::string& shape_name);
  /// The named one, or a copy of the model's own with the table's changes.
  u32 in_place_of(u32 own, const Value& choice);

  /// Those are defined before any other.
  bool is_named(u32 number) const { return number < named_.size(); }
  /// Whether any placed one has emission from its table.
  bool glow(const Contents& contents) const;

  /// Comes last, and reads all pictures at once.
  void add_textures(const Contents& contents, const Warn& warn);

 private:
  u32 add(const std::string& name, const Material& start);
  void read(const Value& table, u32 number, bool takes_defaults);
  u32 named(const Value& name) const;

  Scene& scene_;
  ReadCache* cache_;
  std::map<std::string, u32> named_;
  std::map<u32, Maps> maps_;
  u32 default_ = kNone;
  std::set<u32> glowing_;
};

}  // namespace twinlight::scene_file
