// The shapes of a scene file.
#pragma once

#include "io/scene_file/materials.h"

namespace twinlight::scene_file {

/// Shapes of one kind share their vertices.
class Shapes {
 public:
  Shapes(Materials& materials, Scene& scene) : materials_(materials), scene_(scene) {}

  /// It has its size, but is not yet placed.
  Object read(const Value& table);

 private:
  Primitive primitive_of(const Value& table, const std::string& type);

  Materials& materials_;
  Scene& scene_;
  std::map<std::tuple<std::string, u32, double>, Primitive> primitives_;  // by type, segments and proportion
  std::map<std::pair<u32, u32>, u32> meshes_;                             // by first position and material
};

}  // namespace twinlight::scene_file
