// The library's public face: one scene on one device.
#pragma once

#include <memory>
#include <span>

#include "compute/device_info.h"
#include "post/frame_request.h"
#include "post/ray_request.h"
#include "render/statistics.h"
#include "scene/changes.h"

namespace twinlight {

class Backend;

/// Use it from one thread at a time. Any call may throw DeviceError.
class Renderer {
 public:
  /// Starts the device, which takes a GPU a few hundred milliseconds. With 0 threads, a CPU uses all it has.
  explicit Renderer(DeviceInfo device, int threads = 0);
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  const DeviceInfo& device() const { return device_; }

  /// Replaces the scene, which must be valid. Returns when it is on the device.
  void load(std::shared_ptr<const Scene> scene);

  /// The same, but keeps all that it has built for what has not changed. It may be the loaded scene itself,
  /// which must not change at any other time.
  void update(std::shared_ptr<const Scene> scene, const SceneChanges& changes);

  /// Gives a mesh's loose vertices new places, until the shapes change. The arrays may be in the memory of
  /// the host or of the device. If the mesh has normals and these are null, they follow from the triangles.
  /// The Scene itself is not changed, though `raster` reads the vertices of lamps there. Throws UsageError,
  /// and moves nothing, if a number is not finite.
  void move_vertices(u32 mesh, const Vec3* positions, const Vec3* normals);
  /// As they are now. The normals are written if the mesh has some.
  void download_vertices(u32 mesh, Vec3* positions, Vec3* normals);

  /// Returns when all are answered.
  void cast_rays(const RayRequest& request);

  /// The cudaStream_t that holds a GPU's work.
  void* stream() const;

  /// Makes render() report the time of each stage.
  void time_stages(bool enabled);

  /// Renders a view for each camera, and returns when all are finished in the device's memory.
  FrameStatistics render(std::span<const Camera> cameras, const FrameRequest& request,
                         const Progress& progress = {});

  /// One pass of one view of the last frame, in host memory. Valid until the next render().
  Pixels download(Pass pass, size_t view = 0);

  /// One pass of every view of the last frame, one after another, into host memory that has room for them.
  void download_all(Pass pass, void* to);

 private:
  DeviceInfo device_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace twinlight
