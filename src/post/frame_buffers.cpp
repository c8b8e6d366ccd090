#include "post/frame_buffers.h"

#include "core/error.h"

namespace twinlight {

Pixels FrameBuffers::layout_of(Pass pass) const {
  return {width_, height_, format_of(pass).channels, format_of(pass).type, nullptr};
}

Film FrameBuffers::prepare(const FrameRequest& request, size_t view_count) {
  width_ = request.width;
  height_ = request.height;
  view_count_ = view_count;
  passes_ = {};
  Film film = {width_, height_};
  const auto place = [&]<class T>(T*& array, Pass pass) {
    on_host_[size_t(pass)].is_current = false;
    if (!request.passes.has(pass)) return;
    void*& target = places_[size_t(pass)] = request.targets[size_t(pass)];
    if (!target)
      target = on_device_[size_t(pass)].reserve(device_, layout_of(pass).byte_count() * view_count);
    array = static_cast<T*>(target);
    passes_.add(pass);
  };
  place(film.display, Pass::display);
  place(film.color, Pass::color);
  place(film.depth, Pass::depth);
  place(film.distance, Pass::distance);
  place(film.normal, Pass::normal);
  place(film.normal_camera, Pass::normal_camera);
  place(film.position, Pass::position);
  place(film.albedo, Pass::albedo);
  place(film.id, Pass::id);
  place(film.material, Pass::material);
  place(film.triangle, Pass::triangle);
  film.background = request.background;
  film.tone_map = request.tone_map;
  film.exposure = std::exp2(request.exposure_stops);
  return film;
}

void FrameBuffers::check_has(Pass pass, size_t view) const {
  if (!passes_.has(pass) || view >= view_count_)
    throw UsageError("the last frame has no pass '" + std::string(format_of(pass).name) + "' for view " +
                     std::to_string(view));
}

void FrameBuffers::download_all(Pass pass, void* to) const {
  check_has(pass, 0);
  device_.copy_bytes(to, places_[size_t(pass)], layout_of(pass).byte_count() * view_count_);
}

Pixels FrameBuffers::download(Pass pass, size_t view) {
  check_has(pass, view);
  Pixels pixels = layout_of(pass);
  const u8* all_views = static_cast<const u8*>(places_[size_t(pass)]);
  if (Device::kIsGpu) {
    HostCopy& copy = on_host_[size_t(pass)];
    const size_t bytes = pixels.byte_count() * view_count_;
    if (copy.capacity < bytes) copy = {std::make_unique_for_overwrite<u8[]>(bytes), bytes};
    if (!copy.is_current) download_all(pass, copy.bytes.get());
    copy.is_current = true;
    all_views = copy.bytes.get();
  }
  pixels.data = all_views + view * pixels.byte_count();
  return pixels;
}

}  // namespace twinlight
