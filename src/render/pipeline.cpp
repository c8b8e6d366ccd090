// One backend's whole way from a scene to pictures.
#include "core/error.h"
#include "core/stopwatch.h"
#include "post/frame_buffers.h"
#include "raster/rasterizer.h"
#include "render/backend.h"
#include "shading/device_scene.h"
#include "shading/vertex_mover.h"
#include "shading/view.h"
#include "trace/path_tracer.h"

namespace twinlight {
namespace {

class Pipeline final : public Backend {
 public:
  Pipeline(int index, int threads) : device_(index, threads), frame_(device_) {}

  void load(std::shared_ptr<const Scene> scene) override {
    device_.make_current();
    drop_scene();
    loaded_.emplace(device_, std::move(scene));
    device_.synchronize();
  }

  void update(std::shared_ptr<const Scene> scene, const SceneChanges& changes) override {
    use_scene();
    // A frame may still be reading texture objects, whose end is not ordered in the stream.
    if (changes.textures || changes.environment) device_.synchronize();
    loaded_->note(changes);
    try {
      loaded_->scene.update(device_, std::move(scene), changes);
      loaded_->scene.move_objects(device_, changes.moves);
      follow_with_origin();
    } catch (...) {
      drop_scene();  // half a scene must not be drawn
      throw;
    }
  }

  void move_vertices(u32 mesh, const Vec3* positions, const Vec3* normals) override {
    use_scene();
    loaded_->mover.move(device_, loaded_->scene, mesh, positions, normals);
    loaded_->note({.bent_meshes = {mesh}});
    follow_with_origin();
  }

  void download_vertices(u32 mesh, Vec3* positions, Vec3* normals) override {
    use_scene();
    const LooseVertices& loose = loaded_->scene.source().meshes[mesh].loose.value();
    const SceneView& view = loaded_->scene.view();
    loaded_->mover.renew_normals(device_, loaded_->scene);
    device_.copy(positions, view.positions + loose.first_position, loose.count);
    if (loose.first_normal != kNone) device_.copy(normals, view.normals + loose.first_normal, loose.count);
  }

  void cast_rays(const RayRequest& request) override {
    use_scene();
    loaded_->mover.renew_normals(device_, loaded_->scene);
    loaded_->path_tracer.cast(request);
    device_.synchronize();
  }

  void* stream() const override { return device_.stream(); }

  void time_stages(bool enabled) override { device_.time_stages(enabled); }

  FrameStatistics render(std::span<const Camera> cameras, const FrameRequest& request,
                         const Progress& progress) override {
    use_scene();
    std::vector<View> views;
    for (const Camera& camera : cameras)
      views.push_back(View::of(camera, loaded_->scene.origin(), request.width, request.height));
    const Film film = frame_.prepare(request, views.size());

    FrameStatistics statistics;
    const Stopwatch building;
    if (film.wants_color() || film.wants_normals() || film.albedo)
      loaded_->mover.renew_normals(device_, loaded_->scene);
    Rasterizer* rasterizer = request.mode == Mode::path ? nullptr : &loaded_->rasterizer;
    if (rasterizer) rasterizer->prepare(request);
    if (request.mode != Mode::raster) loaded_->path_tracer.prepare(request, views.size());
    if (request.waits) device_.synchronize();
    statistics.build_ms = building.milliseconds();

    if (request.mode != Mode::raster) {
      const PathTracer::Result result =
          loaded_->path_tracer.render(views, request, film, progress, rasterizer);
      statistics.rays = result.rays;
      statistics.samples = result.samples.fewest;
      statistics.most_samples = result.samples.most;
    } else {
      statistics.samples = statistics.most_samples = rasterizer->render(views, request, film, progress);
    }
    statistics.stages_ms = device_.end_stages();
    if (request.waits) device_.synchronize();
    statistics.peak_bytes = device_.peak_bytes();
    return statistics;
  }

  Pixels download(Pass pass, size_t view) override {
    device_.make_current();
    return frame_.download(pass, view);
  }

  void download_all(Pass pass, void* to) override {
    device_.make_current();
    frame_.download_all(pass, to);
  }

 private:
  // A scene, with what each mode has built for it.
  struct Loaded {
    Loaded(Device& device, std::shared_ptr<const Scene> source)
        : scene(device, std::move(source)), path_tracer(device, scene), rasterizer(device, scene) {}

    void note(const SceneChanges& changes) {
      path_tracer.note(changes);
      rasterizer.note(changes);
      if (changes.shapes) mover = {};
    }

    DeviceScene scene;
    VertexMover mover;
    PathTracer path_tracer;
    Rasterizer rasterizer;
  };

  void drop_scene() {
    device_.synchronize();
    loaded_.reset();
  }

  void follow_with_origin() {
    if (!loaded_->scene.follow_with_origin(device_)) return;
    loaded_->path_tracer.note({.shapes = true});
    loaded_->rasterizer.note({.shapes = true});
  }

  void use_scene() {
    if (!loaded_) throw UsageError("no scene is loaded");
    device_.make_current();
  }

  Device device_;
  FrameBuffers frame_;
  std::optional<Loaded> loaded_;
};

}  // namespace

extern "C" Backend* TWINLIGHT_BACKEND_FACTORY(int index, int threads) { return new Pipeline(index, threads); }

}  // namespace twinlight
