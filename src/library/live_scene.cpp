#include "library/live_scene.h"

#include <fmt/core.h>

#include <algorithm>

#include "compute/cpu_threads.h"
#include "library/job_settings.h"
#include "library/matrices.h"
#include "library/mesh_data.h"
#include "render/options.h"
#include "render/preview.h"
#include "scene/loosen.h"

namespace twinlight {
namespace {

Settings settings_to_load(const Options& options, const Job* only_job) {
  Settings settings = settings_from(options);
  if (only_job) settings.request.passes = passes_named(only_job->passes);
  if ((!only_job || only_job->cameras) && !(settings.device && settings.device->kind)) {
    const DeviceInfo best = choose_device({});
    settings.device = DeviceChoice{best.kind, best.index};
  }
  return settings;
}

bool frames_the_scene(const Settings& settings, const Scene& scene) {
  const CameraSettings& camera = settings.camera;
  return settings.time.is_sequence ||
         (camera.eye ? !camera.target : camera.target || (scene.cameras.empty() && !camera.pose_file));
}

}  // namespace

// While one exists, the renderer's work acts as if it were in the caller's stream.
class LiveScene::Call {
 public:
  Call(LiveScene& scene, CudaStream stream) : lender_(*scene.lender_) {
    lender_.begin_call(scene.renderer_->stream(), stream);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { lender_.end_call(); }

 private:
  Lender& lender_;
};

LiveScene::LiveScene(const std::filesystem::path& input, const Options& options, Warn warn,
                     const Job* only_job)
    : defaults_(options),
      loaded_with_(settings_to_load(options, only_job)),
      warn_(warner(loaded_with_.strict, std::move(warn))),
      starting_(loaded_with_, input),
      edits_(load(input, loaded_with_)) {
  edits_.pose_at(default_seconds());
  const Shot shot = only_job ? plan({.passes = only_job->passes, .cameras = only_job->cameras}) : Shot();
  // Starting a GPU makes it the thread's current one.
  start(std::async(std::launch::async, [&] { return starting_.for_shot(shot); }).get());
}

LiveScene::~LiveScene() {
  lender_->when_idle([&] { renderer_.reset(); });
}

double LiveScene::default_seconds() const {
  return with_defaults(loaded_with_, options_of_input_).time.start.value_or(0);
}

Matrix LiveScene::transform(u32 number) {
  edits_.pose_at(default_seconds());
  return to_rows(edits_.scene()->objects[edits_.object_at(number)].to_world);
}

Input LiveScene::load(const std::filesystem::path& input, const Settings& settings) {
  Input loaded;
  if (!input.empty()) CpuThreads(settings.threads).run([&] { loaded = load_for(input, settings, warn_); });
  options_of_input_ = std::move(loaded.options);
  return loaded;
}

void LiveScene::start(Renderer renderer) {
  renderer_.emplace(std::move(renderer));
  const std::optional<int> index = gpu();
  lender_ = index ? make_gpu_lender(*index) : make_host_lender();
}

std::optional<int> LiveScene::gpu() const {
  if (renderer_->device().kind == DeviceKind::cpu) return std::nullopt;
  return renderer_->device().index;
}

void LiveScene::update_renderer() {
  Scene& scene = *edits_.scene();
  if (const std::optional<SceneChanges>& changes = edits_.changes()) {
    // A renderer that runs out of memory drops its scene, and with it the moved vertices.
    if (changes->shapes || changes->textures || changes->environment) fetch_vertices();
    if (std::exchange(is_loaded_, false))
      renderer_->update(edits_.scene(), *changes);
    else
      renderer_->load(edits_.scene());
    is_loaded_ = true;
    edits_.forget_changes();
  }
  for (const u32 mesh : std::exchange(unsmoothed_meshes_, {})) {
    renderer_->move_vertices(mesh, &scene.positions[scene.meshes[mesh].loose->first_position], nullptr);
    moved_meshes_.insert(mesh);
  }
}

void LiveScene::fetch_vertices(bool only_of_lamps) {
  Scene& scene = *edits_.scene();
  const auto glows = [&](const Primitive& p) { return scene.materials[p.material].glows(); };
  std::erase_if(moved_meshes_, [&](u32 mesh) {
    if (!is_loaded_) return true;
    if (only_of_lamps && std::ranges::none_of(scene.meshes[mesh].primitives, glows)) return false;
    const LooseVertices& loose = *scene.meshes[mesh].loose;
    renderer_->download_vertices(mesh, &scene.positions[loose.first_position],
                                 loose.first_normal == kNone ? nullptr : &scene.normals[loose.first_normal]);
    return true;
  });
}

std::vector<Vec3> LiveScene::vertices(u32 number) {
  const Scene& scene = *edits_.scene();
  const Call call(*this, nullptr);
  edits_.pose_at(default_seconds());
  fetch_vertices();
  return VertexOrder(scene.meshes[scene.objects[edits_.object_at(number)].mesh]).positions(scene);
}

u32 LiveScene::add_mesh(const MeshData& mesh, const std::string& name, const std::string& material) {
  const u32 number = edits_.add_mesh(mesh, name, material, warn_);
  if (mesh.is_smooth && mesh.normals.empty()) unsmoothed_meshes_.insert(edits_.loosen_object(number - 1));
  return number;
}

void LiveScene::set_vertices(u32 number, std::span<const float> vertices, std::span<const float> normals,
                             CudaStream stream) {
  const Scene& scene = *edits_.scene();
  const u32 object = edits_.object_at(number);
  const Mesh& before = scene.meshes[scene.objects[object].mesh];
  const u32 count = before.loose ? before.loose->count : VertexOrder(before).count();
  const Vec3* new_positions = as_points(vertices, count, "vertices");
  const Vec3* new_normals = normals.empty() ? nullptr : as_points(normals, count, "normals");
  if (new_normals &&
      std::ranges::all_of(before.primitives, [](const Primitive& p) { return p.first_normal == kNone; }))
    throw UsageError(fmt::format("normals: object {} was made without any", number));
  if (count == 0) return;

  const u32 mesh = edits_.loosen_object(object);
  const Call call(*this, stream);
  update_renderer();
  renderer_->move_vertices(mesh, new_positions, new_normals);
  moved_meshes_.insert(mesh);
}

Shot& LiveScene::plan(const Job& job) {
  const PassSet passes = passes_named(job.passes);
  if (!plan_ || !plan_->serves_again || job.cameras || plan_->revision != edits_.revision() ||
      plan_->options != job.options || edits_.is_environment_rewritten()) {
    plan_.reset();
    Settings settings = settings_from(job, defaults_, options_of_input_);
    const Scene& scene = *edits_.scene();
    if ((settings.time.start > 0.0 || settings.time.frames_per_second) && scene.rig.nodes.empty() &&
        !scene.clip_names.empty() && !loaded_with_.time.start && !loaded_with_.time.is_sequence &&
        loaded_with_.selection.animations.empty())
      throw UsageError("the scene has its stored pose; load it with --animation or --time to let it move");
    edits_.follow(settings);
    if (frames_the_scene(settings, scene)) fetch_vertices();
    Shot shot = plan_shot_of(edits_.scene(), edits_.own_light(), std::move(settings));
    const bool serves_again =
        !job.cameras && !shot.settings.time.is_sequence && !shot.settings.camera.pose_file;
    plan_ = {job.options, serves_again, edits_.revision(), std::move(shot)};
  }
  plan_->shot.request.passes = passes;
  return plan_->shot;
}

// Only the first frame is worth a search for mistakes, and one exposure holds for all.
void LiveScene::look_ahead(Shot& shot, bool has_cameras) {
  const bool meters = shot.needs_metering && shot.request.passes.has(Pass::display);
  if (!std::exchange(has_rendered_, true)) {
    warn_of_idle_options(shot, warn_);
    preview(*renderer_, shot,
            [&](const std::string& message) { warn_((has_cameras ? "cameras[0]: " : "") + message); });
    if (meters) metered_stops_ = shot.request.exposure_stops;
  }
  focus(*renderer_, shot);
  if (meters && !metered_stops_) metered_stops_ = meter_preview(*renderer_, shot).stops;
  if (meters) shot.request.exposure_stops = *metered_stops_;
}

static_assert(int(Array::Type::uint8) == int(ChannelType::uint8) &&
              int(Array::Type::uint32) == int(ChannelType::uint32) &&
              int(Array::Type::float32) == int(ChannelType::float32));

Array LiveScene::lend(ChannelType type, std::vector<size_t> shape) {
  Array array = {Array::Type(type), std::move(shape), gpu()};
  array.loan = lender_->lend(array.byte_count());
  return array;
}

Frame LiveScene::render(const Job& job) {
  const Call call(*this, job.stream);
  Shot& shot = plan(job);
  std::vector<Camera> cameras;
  if (job.cameras) {
    cameras = cameras_from(*job.cameras, {shot.camera, shot.size()});
    shot.camera = cameras[0];
  }
  update_renderer();
  if (shot.request.mode == Mode::raster) fetch_vertices(true);
  look_ahead(shot, job.cameras.has_value());
  if (!job.cameras) cameras = {shot.camera};

  FrameRequest request = shot.request;
  request.waits = false;
  const auto [fx, fy, cx, cy] = intrinsics_of(shot.camera.projection, request.width, request.height);
  Frame frame = {{}, to_rows(shot.camera.to_world), {fx, fy, cx, cy}, shot.settings.depth_scale};
  const u32 steps = shot.timeline.frame_count();
  std::array<size_t, kPassCount> bytes_of_step = {};
  for (size_t pass = 0; pass < kPassCount; ++pass) {
    if (!request.passes.has(Pass(pass))) continue;
    const auto [name, channels, type] = kPassFormats[pass];
    std::vector<size_t> shape = {size_t(request.height), size_t(request.width)};
    if (job.cameras ? !job.cameras->is_single : shot.settings.time.is_sequence)
      shape.insert(shape.begin(), cameras.size() * steps);
    if (channels > 1) shape.push_back(channels);
    const Array& array = frame.passes[std::string(name)] = lend(type, std::move(shape));
    request.targets[pass] = array.loan->data();
    bytes_of_step[pass] = array.byte_count() / steps;
  }

  for (u32 step = 0; step < steps; ++step) {
    if (step > 0) {
      if (shot.timeline.plays()) {
        fetch_vertices();
        edits_.note_pose(shot.timeline.time_of(step));
        is_loaded_ = false;  // if the update fails
      }
      go_to_frame(step, shot, *renderer_);
      is_loaded_ = true;
      cameras = {shot.camera};
      for (size_t pass = 0; pass < kPassCount; ++pass)
        request.targets[pass] = static_cast<u8*>(request.targets[pass]) + bytes_of_step[pass];
    }
    const Progress progress = [&](double share) {
      job.progress((step + share) / steps);
      return true;
    };
    renderer_->render(cameras, request, job.progress ? progress : nullptr);
  }
  return frame;
}

Arrays LiveScene::cast_rays(std::span<const float> origins, std::span<const float> directions,
                            float max_distance, CudaStream stream) {
  const size_t count = origins.size() / 3;
  if (count >= kNone) throw UsageError(fmt::format("one call takes at most {} rays", kNone - 1));
  if (!(max_distance > 0)) throw UsageError("max_distance must be above 0");
  RayRequest request = {as_points(origins, count, "origins"), as_points(directions, count, "directions"),
                        u32(count), max_distance};
  const Call call(*this, stream);
  edits_.pose_at(default_seconds());
  update_renderer();
  Arrays hits;
  const auto answer = [&]<class T>(T*& target, const char* name) {
    constexpr size_t kChannels = sizeof(T) / 4;
    hits[name] = lend(std::is_same_v<T, u32> ? ChannelType::uint32 : ChannelType::float32,
                      kChannels > 1 ? std::vector{count, kChannels} : std::vector{count});
    target = static_cast<T*>(hits[name].loan->data());
  };
  answer(request.distance, "distance");
  answer(request.position, "position");
  answer(request.normal, "normal");
  answer(request.id, "id");
  answer(request.material, "material");
  answer(request.triangle, "triangle");
  answer(request.barycentric, "barycentric");
  renderer_->cast_rays(request);
  return hits;
}

}  // namespace twinlight
