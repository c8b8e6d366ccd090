// twinlight as a library. Calls throw the errors of errors.h, in the words of the command.
#pragma once

#include <twinlight/errors.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace twinlight {

/// The command's options, without dashes: {{"mode", "raster"}, {"size", "512x512"}}.
using Options = std::vector<std::pair<std::string, std::string>>;
/// Row by row.
using Matrix = std::array<double, 16>;
/// A cudaStream_t, where null is the legacy default stream. A CPU ignores it.
using CudaStream = void*;
using Warn = std::function<void(const std::string& message)>;

class LiveScene;
class Loan;

/// Numbers without gaps, on the device that made them. Copies share them, and nothing else changes them.
struct Array {
  enum class Type : std::uint8_t { uint8, uint32, float32 };

  Type type;
  std::vector<std::size_t> shape;
  std::optional<int> gpu;
  std::shared_ptr<Loan> loan;

  /// A copy on the host.
  static Array of(Type type, std::vector<std::size_t> shape, const void* values);

  std::size_t byte_count() const;
  /// For work in that stream, which then waits until they are complete.
  void* data(CudaStream stream = nullptr) const;
  void copy_to_host(void* to) const;

  /// T is the `type`.
  template <class T>
  std::vector<T> values() const {
    std::vector<T> all(byte_count() / sizeof(T));
    copy_to_host(all.data());
    return all;
  }
};

using Arrays = std::map<std::string, Array>;

/// Each pass is height x width, with an axis before for several views and one after for several channels.
/// With `color` comes `display`, which is what an 8-bit file holds.
struct Frame {
  Arrays passes;
  Matrix camera_to_world;            // of the first view, with OpenGL's axes
  std::array<double, 4> intrinsics;  // fx, fy, cx and cy, as in OpenCV
  double depth_scale;

  /// Writes the file that `-o PASS=FILE` would.
  void save(const std::filesystem::path& file, const std::string& pass = "color", std::size_t view = 0) const;
  /// The bytes of that file.
  std::string encode(const std::filesystem::path& file, const std::string& pass, std::size_t view) const;
};

/// OpenGL's cameras have +Y up and look along -Z. OpenCV's have +Y down and look along +Z.
struct Cameras {
  enum class Axes : std::uint8_t { opengl, opencv };

  std::span<const Matrix> poses;
  Axes axes = Axes::opengl;
  bool are_world_to_camera = false;
  /// One for all, or one for each, of either kind. Without any, the options give the projection.
  std::span<const std::array<double, 9>> intrinsics = {};
  std::span<const Matrix> projections = {};  // near and far planes are ignored
  bool is_single = false;                    // the one view then gets no axis of its own
};

struct Job {
  Options options = {};
  std::vector<std::string> passes = {"color"};
  std::optional<Cameras> cameras = {};
  CudaStream stream = nullptr;
  /// Hears what share is done, and may throw to stop the work.
  std::function<void(double)> progress = {};
};

/// In the host's memory. All but the vertices may be empty.
struct MeshData {
  std::span<const float> vertices;  // x, y, z
  std::span<const std::uint32_t> indices = {};
  int corners = 3;  // of a triangle, or 2 for lines. Without indices, the vertices are points.
  std::span<const float> normals = {};
  bool is_smooth = false;                      // without normals
  std::span<const float> colors = {};          // linear RGBA
  std::span<const float> uvs = {};             // v runs down the texture
  std::span<const std::uint8_t> texture = {};  // sRGB RGBA
  int texture_width = 0;
};

/// Reads a model or a scene file, and renders it as `twinlight render` does. Without `warn`, warnings go to
/// stderr.
Frame render(const std::filesystem::path& input, const Job& job = {}, const Warn& warn = {});

/// A scene that stays on its device, to be changed and rendered many times. Objects and materials count from
/// 1, as in the passes. Calls from several threads take turns.
class World {
 public:
  /// An empty path gives an empty scene. The options choose the device, and are the defaults of every job.
  explicit World(const std::filesystem::path& input = {}, const Options& options = {}, const Warn& warn = {});
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Empty on a CPU.
  std::optional<int> gpu() const;
  std::vector<std::string> object_names() const;
  std::vector<std::string> material_names() const;
  std::vector<float> vertices(std::uint32_t object);
  std::vector<std::uint32_t> triangles(std::uint32_t object) const;
  Matrix transform(std::uint32_t object) const;

  /// Gives the new object. Its material is new too, has its name, and is described as for set_material().
  std::uint32_t add_mesh(const MeshData& mesh, const std::string& name = {},
                         const std::string& material = {});
  /// As many as vertices() gives, in the memory of the host or of the device. Other objects of the same mesh
  /// stay as they are. Smooth normals follow by themselves, unless some are given.
  void set_vertices(std::uint32_t object, std::span<const float> vertices,
                    std::span<const float> normals = {}, CudaStream stream = nullptr);
  void set_transforms(std::span<const std::uint32_t> objects, std::span<const Matrix> transforms);
  /// `keys` is the TOML of a scene file's table, as in "roughness = 0.2". Other properties stay.
  void set_material(std::uint32_t material, const std::string& keys);
  void add_light(const std::string& keys);
  /// Removes suns, points and spots. Lights with an area are objects.
  void clear_lights();

  /// On a GPU, the work may still be in the job's stream when this returns.
  Frame render(const Job& job = {});
  /// Gives `distance`, `position`, `normal`, `id`, `material`, `triangle` and `barycentric` of the first
  /// triangle on each ray, or 0. The rays are in the memory of the host or of the device.
  Arrays cast_rays(std::span<const float> origins, std::span<const float> directions,
                   std::optional<float> max_distance = {}, CudaStream stream = nullptr);

 private:
  std::unique_ptr<LiveScene> scene_;
};

}  // namespace twinlight
