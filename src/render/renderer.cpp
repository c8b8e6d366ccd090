#include "render/renderer.h"

#include <fmt/core.h>

#include "core/error.h"
#include "render/backend.h"

namespace twinlight {
namespace {

Backend* make_backend(const DeviceInfo& device, int threads) {
  if (!device.problem.empty())
    throw DeviceError(fmt::format("cannot use {}: {}", device.id(), device.problem));
#ifdef TWINLIGHT_HAS_CUDA
  if (device.kind == DeviceKind::cuda) return twinlight_backend_cuda(device.index, threads);
#endif
#ifdef TWINLIGHT_HAS_AVX2
  if (device.architecture == "avx2") return twinlight_backend_avx2(device.index, threads);
#endif
#ifdef TWINLIGHT_HAS_PORTABLE
  if (device.architecture == "portable") return twinlight_backend_portable(device.index, threads);
#endif
  throw DeviceError(fmt::format("this build has no kernels for {} ({})", device.id(), device.architecture));
}

}  // namespace

Renderer::Renderer(DeviceInfo device, int threads)
    : device_(std::move(device)), backend_(make_backend(device_, threads)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::load(std::shared_ptr<const Scene> scene) { backend_->load(std::move(scene)); }

void Renderer::update(std::shared_ptr<const Scene> scene, const SceneChanges& changes) {
  backend_->update(std::move(scene), changes);
}

void Renderer::move_vertices(u32 mesh, const Vec3* positions, const Vec3* normals) {
  backend_->move_vertices(mesh, positions, normals);
}

void Renderer::download_vertices(u32 mesh, Vec3* positions, Vec3* normals) {
  backend_->download_vertices(mesh, positions, normals);
}

void Renderer::cast_rays(const RayRequest& request) { backend_->cast_rays(request); }

void* Renderer::stream() const { return backend_->stream(); }

void Renderer::time_stages(bool enabled) { backend_->time_stages(enabled); }

FrameStatistics Renderer::render(std::span<const Camera> cameras, const FrameRequest& request,
                                 const Progress& progress) {
  if (min_of(request.width, request.height) < 1 || max_of(request.width, request.height) > kMaxImageSide)
    throw UsageError(fmt::format("the size {0}x{1} is not between 1x1 and {2}x{2}", request.width,
                                 request.height, kMaxImageSide));
  if (request.samples == 0) throw UsageError("a pixel needs at least one sample");
  if (request.step) {
    const auto [first, end] = *request.step;
    const bool develops_again = first == end && first > 0 && request.is_denoised();
    if (!(first < end || develops_again) || end > request.samples)
      throw UsageError("a step must hold some of the frame's samples");
  }
  if (cameras.empty()) throw UsageError("a frame needs at least one camera");
  return backend_->render(cameras, request, progress);
}

Pixels Renderer::download(Pass pass, size_t view) { return backend_->download(pass, view); }

void Renderer::download_all(Pass pass, void* to) { backend_->download_all(pass, to); }

}  // namespace twinlight
