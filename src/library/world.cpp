// The doors of the library: each takes its turn, and passes the call on.
#include <twinlight/twinlight.h>

#include "library/fork_guard.h"
#include "library/job_settings.h"
#include "library/live_scene.h"
#include "scene/loosen.h"

namespace twinlight {
namespace {

class Turn {
 public:
  explicit Turn(const std::unique_ptr<LiveScene>& scene) : scene_(*scene) {
    if (scene_.is_inherited()) throw DeviceError(kCudaAfterFork);
    if (scene_.caller == std::this_thread::get_id())
      throw UsageError("a scene cannot be used from within one of its own calls, as by a signal's handler");
    scene_.mutex.lock();
    scene_.caller = std::this_thread::get_id();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    scene_.caller = std::thread::id();
    scene_.mutex.unlock();
  }

  LiveScene* operator->() const { return &scene_; }
  const Scene& description() const { return *scene_.edits().scene(); }
  const Object& object(u32 number) const { return description().objects[scene_.edits().object_at(number)]; }

 private:
  ForkGuard guard_;
  LiveScene& scene_;
};

}  // namespace

Frame render(const std::filesystem::path& input, const Job& job, const Warn& warn) {
  const ForkGuard guard;
  if (input.empty()) throw UsageError("the input's name is empty");
  const Settings settings = settings_from(job.options);
  refuse_beside_cameras(job);
  Frame frame;
  falling_back_to_cpu(settings, warner(settings.strict, warn), [&](bool on_cpu) {
    Options options = job.options;
    if (on_cpu) options.emplace_back("device", "cpu");
    frame =
        LiveScene(input, options, warn, &job).render({{}, job.passes, job.cameras, job.stream, job.progress});
  });
  return frame;
}

World::World(const std::filesystem::path& input, const Options& options, const Warn& warn) {
  const ForkGuard guard;
  scene_ = std::make_unique<LiveScene>(input, options, warn);
}

World::World(World&&) noexcept = default;

World& World::operator=(World&& other) noexcept {
  scene_.swap(other.scene_);
  return *this;
}

World::~World() {
  if (scene_ && (!ForkGuard::is_safe() || scene_->is_inherited())) std::ignore = scene_.release();
}

std::optional<int> World::gpu() const { return scene_->gpu(); }

std::vector<std::string> World::object_names() const {
  const Turn turn(scene_);
  std::vector<std::string> names;
  for (const Object& object : turn.description().objects) names.push_back(object.name);
  return names;
}

std::vector<std::string> World::material_names() const { return Turn(scene_).description().material_names; }

std::vector<float> World::vertices(u32 object) {
  const std::vector<Vec3> points = Turn(scene_)->vertices(object);
  const auto* first = reinterpret_cast<const float*>(points.data());
  return {first, first + 3 * points.size()};
}

std::vector<u32> World::triangles(u32 object) const {
  const Turn turn(scene_);
  return VertexOrder(turn.description().meshes[turn.object(object).mesh]).triangles(turn.description());
}

Matrix World::transform(u32 object) const { return Turn(scene_)->transform(object); }

u32 World::add_mesh(const MeshData& mesh, const std::string& name, const std::string& material) {
  return Turn(scene_)->add_mesh(mesh, name, material);
}

void World::set_vertices(u32 object, std::span<const float> vertices, std::span<const float> normals,
                         CudaStream stream) {
  Turn(scene_)->set_vertices(object, vertices, normals, stream);
}

void World::set_transforms(std::span<const u32> objects, std::span<const Matrix> transforms) {
  Turn(scene_)->edits().set_transforms(objects, transforms);
}

void World::set_material(u32 material, const std::string& keys) {
  Turn(scene_)->edits().set_material(material, keys, scene_->warn());
}

void World::add_light(const std::string& keys) { Turn(scene_)->edits().add_light(keys); }

void World::clear_lights() { Turn(scene_)->edits().clear_lights(); }

Frame World::render(const Job& job) { return Turn(scene_)->render(job); }

Arrays World::cast_rays(std::span<const float> origins, std::span<const float> directions,
                        std::optional<float> max_distance, CudaStream stream) {
  return Turn(scene_)->cast_rays(origins, directions, max_distance.value_or(kInfinity), stream);
}

}  // namespace twinlight
