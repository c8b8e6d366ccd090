// The vertex attributes of primitives, from accessors or from Draco.
#pragma once

#include <functional>
#include <map>

#include "io/gltf/draco_mesh.h"
#include "io/gltf/nodes.h"

namespace twinlight::gltf {

/// Where a run of values comes from: a Draco view or kNone, an attribute or accessor, and two details.
using Source = std::array<u64, 4>;

inline Json draco_extension(Json primitive) { return primitive.extension("KHR_draco_mesh_compression"); }

inline bool have_same_vertices(Json a, Json b) {
  return a["attributes"].equals(b["attributes"]) && a["targets"].equals(b["targets"]) &&
         draco_extension(a).equals(draco_extension(b));
}

/// Any thread may read it.
struct Attribute {
  Source source = {};
  u32 count = 0;
  std::function<void(float*)> read;  // empty if the primitive lacks it
};

class Attributes {
 public:
  /// Decodes what Draco has packed, on all cores.
  Attributes(const Document& document, std::span<const MeshUse> meshes);

  /// It is an error if there are fewer elements than `vertex_count`.
  Attribute find(Json primitive, std::string_view name, Shape shape, u32 vertex_count = 0) const;
  /// Null if the primitive is not packed.
  const DracoMesh* draco_of(Json primitive) const;

 private:
  const Document& document_;
  std::map<u64, DracoMesh> draco_;  // by view
};

}  // namespace twinlight::gltf
