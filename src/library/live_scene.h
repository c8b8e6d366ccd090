// An edited scene and the renderer that follows it: all that is behind a World.
#pragma once

#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "compute/lender.h"
#include "library/edited_scene.h"
#include "render/device_choice.h"

namespace twinlight {

/// World states the contracts.
class LiveScene {
 public:
  /// For its callers to take turns.
  std::mutex mutex;
  std::atomic<std::thread::id> caller;

  /// Knowing that it has only one job, `auto` may leave a small one to the CPU.
  LiveScene(const std::filesystem::path& input, const Options& options, Warn warn,
            const Job* only_job = nullptr);
  LiveScene(const LiveScene&) = delete;
  LiveScene& operator=(const LiveScene&) = delete;
  ~LiveScene();

  /// Whether its GPU is that of the process which this one was forked from. It cannot even be destroyed then.
  bool is_inherited() const { return gpu() && process_ != getpid(); }
  std::optional<int> gpu() const;
  EditedScene& edits() { return edits_; }
  const Warn& warn() const { return warn_; }

  std::vector<Vec3> vertices(u32 number);
  Matrix transform(u32 number);
  u32 add_mesh(const MeshData& mesh, const std::string& name, const std::string& material);
  void set_vertices(u32 number, std::span<const float> vertices, std::span<const float> normals,
                    CudaStream stream);
  Frame render(const Job& job);
  Arrays cast_rays(std::span<const float> origins, std::span<const float> directions, float max_distance,
                   CudaStream stream);

 private:
  class Call;

  // A loop mostly repeats its options, and framing a view reads every vertex.
  struct Plan {
    Options options;
    bool serves_again;
    u64 revision;
    Shot shot;
  };

  Input load(const std::filesystem::path& input, const Settings& settings);
  void start(Renderer renderer);
  double default_seconds() const;
  Shot& plan(const Job& job);
  void update_renderer();
  void fetch_vertices(bool only_of_lamps = false);
  void look_ahead(Shot& shot, bool has_cameras);
  Array lend(ChannelType type, std::vector<size_t> shape);

  pid_t process_ = getpid();
  Options defaults_, options_of_input_;
  Settings loaded_with_;
  Warn warn_;
  StartingRenderer starting_;
  EditedScene edits_;
  std::optional<Renderer> renderer_;
  std::unique_ptr<Lender> lender_;
  bool is_loaded_ = false, has_rendered_ = false;
  std::optional<Plan> plan_;
  std::optional<float> metered_stops_;
  std::set<u32> moved_meshes_;  // whose vertices on the host are out of date
  std::set<u32> unsmoothed_meshes_;
};

}  // namespace twinlight
