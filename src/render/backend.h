// The one door into the kernels. They are compiled once for each kind of processor, and each copy is sealed:
// it shows the linker nothing but its factory below (see cmake/backends.cmake).
#pragma once

#include "render/renderer.h"

namespace twinlight {

/// Renderer states the contracts.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual void load(std::shared_ptr<const Scene> scene) = 0;
  /// Without a scene, it keeps the one that it has.
  virtual void update(std::shared_ptr<const Scene> scene, const SceneChanges& changes) = 0;
  virtual void move_vertices(u32 mesh, const Vec3* positions, const Vec3* normals) = 0;
  virtual void download_vertices(u32 mesh, Vec3* positions, Vec3* normals) = 0;
  virtual void cast_rays(const RayRequest& request) = 0;
  virtual void* stream() const = 0;
  virtual void time_stages(bool enabled) = 0;
  virtual FrameStatistics render(std::span<const Camera> cameras, const FrameRequest& request,
                                 const Progress& progress) = 0;
  virtual Pixels download(Pass pass, size_t view) = 0;
  virtual void download_all(Pass pass, void* to) = 0;
};

/// The caller owns the result.
extern "C" {
Backend* twinlight_backend_portable(int index, int threads);
Backend* twinlight_backend_avx2(int index, int threads);
Backend* twinlight_backend_cuda(int index, int threads);
}

}  // namespace twinlight
