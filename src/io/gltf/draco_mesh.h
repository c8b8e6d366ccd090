// Primitives packed by KHR_draco_mesh_compression.
#pragma once

#include "io/gltf/accessor.h"

namespace draco {
class PointCloud;
}

namespace twinlight::gltf {

struct DracoCounts {
  double faces = 0, points = 0;
};

/// What the stream's header promises. Refuses what its bytes could not hold, since Draco allocates first.
DracoCounts draco_counts(const Document& document, Json extension);

/// Its own counts hold, as those of the accessors are often stale.
class DracoMesh {
 public:
  DracoMesh() = default;
  /// Decodes the view that the primitive's extension names.
  DracoMesh(const Document& document, Json extension);

  u32 vertex_count() const;
  /// Zero for a cloud of points.
  u32 triangle_count() const;
  void read_triangles(u32* indices) const;
  /// `id` is a member of the extension's `attributes`.
  void read_attribute(Json id, Shape shape, bool normalized, float* out) const;

 private:
  std::shared_ptr<const draco::PointCloud> points_;
  bool is_mesh_ = false;
};

}  // namespace twinlight::gltf
