#include "viewer/painter.h"

#include "core/stopwatch.h"
#include "render/camera_choice.h"
#include "render/preview.h"
#include "scene/pose.h"
#include "viewer/navigator.h"

namespace twinlight::viewer {

Painter::Painter(const DeviceInfo& device, int threads, FrameSink& sink)
    : renderer_(device, threads), sink_(sink), draft_size_(device.kind == DeviceKind::cuda) {}

void Painter::update_scene(const Order& order) {
  const Shot& shot = order.document->shot;
  const bool moves = duration_of(shot.scene->rig) > 0;
  if (order.document == order_.document) {
    if (moves && order.time != time_) renderer_.update(scene_, repose(*scene_, order.time));
  } else {
    std::shared_ptr<Scene> next = moves ? std::make_shared<Scene>(*shot.scene) : shot.scene;
    if (moves) pose(*next, order.time);
    if (scene_ && order.document->path == order_.document->path)
      renderer_.update(next, changes_between(*scene_, *next));
    else
      renderer_.load(next);
    scene_ = std::move(next);
  }
  time_ = order.time;
}

void Painter::meter_and_focus(bool is_new_input) {
  const bool meters = is_new_input && order_.document->shot.needs_metering;
  if (is_new_input) metered_stops_ = 0;
  Shot shot = {scene_, order_.view.camera, request_at(order_.view.size)};
  if (order_.request.mode == Mode::path) {
    focus(renderer_, shot);
    order_.view.camera = shot.camera;
  }
  if (!meters) return;
  // From the input's own view, so that all devices agree, wherever the camera has got to.
  shot.camera = order_.document->shot.camera;
  shot.request = request_at(order_.document->shot.size());
  metered_stops_ = meter_preview(renderer_, shot).stops;
}

void Painter::ride() {
  CameraSettings settings = *order_.riding;
  const Size size = order_.view.size;
  settings.size = size;
  order_.view = choose_camera(scene_->cameras, *scene_, settings);
  // Those are in pixels of the input's own size.
  if (std::holds_alternative<Intrinsics>(order_.view.camera.projection))
    order_.view = resized({order_.view.camera, order_.document->shot.size()}, size);
}

void Painter::develop_again(const Order& order) {
  order_.number = order.number;
  order_.request = order.request;
  FrameRequest request = request_at(order_.view.size);
  request.step = {samples_, samples_};
  paint(request, order_.view, false, {});
}

void Painter::begin(const Order& order) {
  if (order.light_number == order_.light_number && has_steps() && samples_ > 0 &&
      request_at(order_.view.size).is_denoised())
    return develop_again(order);
  const bool is_new_input = !order_.document || order.document->path != order_.document->path ||
                            order.document->shot.needs_metering != order_.document->shot.needs_metering;
  const double growth = double(order.view.size.width) * order.view.size.height /
                        max_of(double(order_.view.size.width) * order_.view.size.height, 1.0);
  whole_ms_ = is_new_input || order.request.mode != order_.request.mode || order.pass != order_.pass
                  ? INFINITY
                  : whole_ms_ * growth;
  update_scene(order);
  order_ = order;
  if (order_.riding) ride();
  meter_and_focus(is_new_input);
  samples_ = 0;
  all_ms_ = 0;
  is_finished_ = false;
  if (!has_steps() && whole_ms_ < kDraftMs) return refine({});

  const SizedCamera view = resized(order_.view, draft_size_.of(order_.view.size));
  FrameRequest draft = request_at(view.size);
  draft.samples = 1;
  draft.denoised = {Pass::display};
  draft_size_.note(paint(draft, view, true, {}));
}

void Painter::refine(const Progress& progress) {
  FrameRequest request = request_at(order_.view.size);
  request.step =
      has_steps() ? step_after(samples_, request.samples, all_ms_) : SampleStep{0, request.samples};
  const double milliseconds = paint(request, order_.view, false, progress);
  if (!has_steps()) whole_ms_ = is_finished_ ? milliseconds : INFINITY;
}

FrameRequest Painter::request_at(Size size) const {
  FrameRequest request = order_.request;
  request.width = size.width;
  request.height = size.height;
  request.passes = {order_.pass};
  request.exposure_stops += metered_stops_;
  return request;
}

double Painter::paint(const FrameRequest& wanted, const SizedCamera& view, bool is_draft,
                      const Progress& progress) {
  Frame frame = {order_.number, order_.pass, view, is_draft};
  FrameRequest request = wanted;
  request.targets[size_t(order_.pass)] =
      sink_.begin(renderer_.device(), layout_of(order_.pass, view.size).byte_count());
  const Stopwatch clock;
  try {
    frame.statistics = renderer_.render({&view.camera, 1}, request, progress);
  } catch (...) {
    sink_.discard();
    throw;
  }
  const double milliseconds = frame.milliseconds =
      max_of(clock.milliseconds() - frame.statistics.build_ms, 1e-6);
  frame.samples = frame.statistics.samples;
  if (frame.samples == 0) {
    sink_.discard();
    samples_ = 0;
    return milliseconds;
  }
  if (!is_draft) {
    samples_ = frame.samples;
    all_ms_ += milliseconds;
    is_finished_ = !has_steps() || samples_ == request.samples;
  }
  frame.is_finished = is_finished_;
  frame.all_milliseconds = all_ms_;
  frame.metered_stops = metered_stops_;
  frame.device = renderer_.device();
  sink_.publish(std::move(frame), [&] { return renderer_.download(order_.pass); });
  return milliseconds;
}

Pick Painter::pick(DVec2 pointer) {
  FrameRequest request = request_at({1, 1});
  request.passes = {Pass::id, Pass::material, Pass::depth};
  request.samples = 1;
  const Camera camera =
      through_pixel(order_.view, pointer * DVec2(order_.view.size.width, order_.view.size.height));
  renderer_.render({&camera, 1}, request);
  const u32 object = renderer_.download(Pass::id).values<u32>()[0];
  if (object == 0) return {};
  const u32 material = renderer_.download(Pass::material).values<u32>()[0];
  // From the depth, since the position pass has only floats.
  const double depth = renderer_.download(Pass::depth).values<float>()[0];
  const Intrinsics lens = intrinsics_of(camera.projection, 1, 1);
  const DVec4 seen(-lens.cx / lens.fx * depth, lens.cy / lens.fy * depth, -depth, 1);
  return {scene_->objects[object - 1].name, scene_->material_names[material - 1], object, material,
          camera.to_world * seen};
}

}  // namespace twinlight::viewer
