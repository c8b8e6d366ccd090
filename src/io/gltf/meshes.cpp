#include "io/gltf/meshes.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>

#include <map>
#include <numeric>

#include "io/allocate.h"
#include "io/gltf/draco_mesh.h"
#include "io/gltf/primitive_mode.h"

namespace twinlight::gltf {
namespace {

constexpr std::string_view kDraco = "KHR_draco_mesh_compression";

// Where a run of values comes from: a Draco view or kNone, an attribute or accessor, and two details.
using Source = std::array<u64, 4>;

// One of the scene's arrays. Runs are reserved first, so that it is allocated once and filled in parallel.
template <class T>
class ArrayPlan {
 public:
  using Fill = std::function<void(T*)>;

  u32 reserve(const Source& source, u64 count, const Fill& fill) {
    const auto [run, is_new] = runs_.try_emplace(source, u32(size_), fill);
    if (is_new) size_ += count;
    if (size_ >= kNone) throw FileError("has too many vertices or indices: each must be fewer than 2^32 - 1");
    return run->second.first;
  }
  void fill(std::vector<T>& array) const {
    reserve_pages(array, size_);
    array.resize(size_);
    tbb::parallel_for_each(runs_,
                           [&](const auto& run) { run.second.second(array.data() + run.second.first); });
  }

 private:
  std::map<Source, std::pair<u32, Fill>> runs_;
  u64 size_ = 0;
};

void check_indices(Json place, std::span<const u32> indices, u32 vertex_count) {
  u32 highest = 0;
  for (const u32 index : indices) highest = max_of(highest, index);
  if (highest >= vertex_count)
    place.fail(fmt::format("holds the index {}, but there are {} vertices", highest, vertex_count));
}

class MeshReader {
 public:
  MeshReader(const Document& document, std::span<const UvSets> uv_sets)
      : document_(document), uv_sets_(uv_sets) {}

  void decode_draco(std::span<const Json> meshes) {
    std::vector<std::pair<Json, DracoMesh*>> jobs;
    for (const Json mesh : meshes)
      for (const Json primitive : mesh["primitives"].items())
        if (const Json packed = primitive.extension(kDraco))
          if (const auto [entry, is_new] = draco_.try_emplace(packed["bufferView"].integer()); is_new)
            jobs.emplace_back(packed, &entry->second);
    tbb::parallel_for_each(jobs, [&](const auto& job) { *job.second = DracoMesh(document_, job.first); });
  }

  Mesh plan(Json json) {
    Mesh mesh;
    for (const Json primitive : json["primitives"].items())
      if (primitive["attributes"]["POSITION"]) mesh.primitives.push_back(plan_primitive(primitive));
    return mesh;
  }

  void fill(Scene& scene) const {
    tbb::parallel_invoke([&] { indices_.fill(scene.indices); }, [&] { positions_.fill(scene.positions); },
                         [&] { normals_.fill(scene.normals); }, [&] { tangents_.fill(scene.tangents); },
                         [&] { colors_.fill(scene.colors); }, [&] { uvs_.fill(scene.uvs); });
  }

 private:
  struct Placed {
    u32 first = kNone, count = 0;
  };

  Primitive plan_primitive(Json json) {
    Primitive primitive;
    primitive.material = json["material"] ? json["material"].index_into(document_["materials"]) : kNone;
    const Placed positions = plan_attribute(json, "POSITION", {3, 3}, positions_);
    primitive.first_position = positions.first, primitive.vertex_count = positions.count;
    const auto first_of = [&](const std::string& name, Shape shape, auto& array) {
      const Placed placed = plan_attribute(json, name, shape, array);
      if (placed.first != kNone && placed.count < positions.count)
        json["attributes"][name].fail(
            fmt::format("has {} elements, but POSITION has {}", placed.count, positions.count));
      return placed.first;
    };
    primitive.first_normal = first_of("NORMAL", {3, 3}, normals_);
    if (primitive.first_normal != kNone) primitive.first_tangent = first_of("TANGENT", {3, 4}, tangents_);
    primitive.first_color = first_of("COLOR_0", {3, 4}, colors_);
    const UvSets sets = primitive.material == kNone ? kFirstUvSets : uv_sets_[primitive.material];
    for (int i = 0; i < 2; ++i)
      primitive.first_uv[i] = first_of(fmt::format("TEXCOORD_{}", sets[i]), {2, 2}, uvs_);
    if (!plan_draco_indices(json, primitive)) plan_indices(json, primitive);
    return primitive;
  }

  template <class T>
  Placed plan_attribute(Json primitive, std::string_view name, Shape shape, ArrayPlan<T>& array) {
    const Json index = primitive["attributes"][name], packed = primitive.extension(kDraco);
    if (!index) return {};
    if (const Json id = packed["attributes"][name]) {
      const u64 view = packed["bufferView"].integer();
      const DracoMesh& mesh = draco_.at(view);
      const bool normalized = index.pick_from(document_["accessors"])["normalized"].is_true();
      const auto fill = [=, &mesh](T* out) {
        mesh.read_attribute(id, shape, normalized, reinterpret_cast<float*>(out));
      };
      return {array.reserve({view, id.integer(), normalized}, mesh.vertex_count(), fill),
              mesh.vertex_count()};
    }
    const Accessor accessor(document_, index, shape);
    const auto fill = [=](T* out) { accessor.read(reinterpret_cast<float*>(out)); };
    return {array.reserve({kNone, index.integer()}, accessor.count(), fill), accessor.count()};
  }

  bool plan_draco_indices(Json json, Primitive& primitive) {
    const Json view = json.extension(kDraco)["bufferView"];
    if (!view) return false;
    const DracoMesh& mesh = draco_.at(view.integer());
    if (mesh.triangle_count() == 0) return false;
    primitive.element_count = mesh.triangle_count();
    primitive.first_index = indices_.reserve({view.integer()}, u64(3) * mesh.triangle_count(),
                                             [&mesh](u32* out) { mesh.read_triangles(out); });
    return true;
  }

  void plan_indices(Json json, Primitive& primitive) {
    const u64 number = json["mode"].integer_or(u64(Mode::triangles));
    if (number > u64(Mode::triangle_fan)) json["mode"].fail("must be from 0 to 6");
    const Mode mode = Mode(number);
    const Json index = json["indices"];
    std::optional<Accessor> accessor;
    if (index) accessor.emplace(document_, index, Shape{1, 1});
    const u32 vertex_count = primitive.vertex_count, count = accessor ? accessor->count() : vertex_count;
    primitive.topology = topology_of(mode);
    primitive.element_count = element_count(mode, count);
    if (primitive.element_count == 0) return;

    const auto fill = [=](u32* out) {
      std::vector<u32> chain(is_list(mode) ? 0 : count);
      const std::span<u32> indices(is_list(mode) ? out : chain.data(), count);
      if (accessor) {
        accessor->read(indices.data());
        check_indices(index, indices, vertex_count);
      } else {
        std::iota(indices.begin(), indices.end(), 0);
      }
      if (!is_list(mode)) unroll(mode, chain, out);
    };
    const u64 size = is_list(mode) ? count : u64(primitive.element_count) * u64(primitive.topology);
    primitive.first_index =
        indices_.reserve({kNone, index.integer_or(kNone), number, vertex_count}, size, fill);
  }

  const Document& document_;
  std::span<const UvSets> uv_sets_;
  std::map<u64, DracoMesh> draco_;  // by view
  ArrayPlan<Vec3> positions_, normals_;
  ArrayPlan<Vec4> tangents_, colors_;
  ArrayPlan<Vec2> uvs_;
  ArrayPlan<u32> indices_;
};

}  // namespace

void read_meshes(const Document& document, std::span<const Json> meshes, std::span<const UvSets> uv_sets,
                 Scene& scene) {
  MeshReader reader(document, uv_sets);
  reader.decode_draco(meshes);
  for (const Json mesh : meshes) scene.meshes.push_back(reader.plan(mesh));
  reader.fill(scene);
}

}  // namespace twinlight::gltf
