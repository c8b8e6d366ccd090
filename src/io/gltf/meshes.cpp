#include "io/gltf/meshes.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>

#include <map>
#include <numeric>

#include "io/allocate.h"
#include "io/gltf/deformation.h"
#include "io/gltf/primitive_mode.h"

namespace twinlight::gltf {
namespace {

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
  MeshReader(const Document& document, std::span<const MeshUse> meshes, std::span<const UvSets> uv_sets)
      : document_(document), attributes_(document, meshes), uv_sets_(uv_sets) {}

  Mesh plan(Json json, Deformer* deformer) {
    Mesh mesh;
    Json previous;
    for (const Json primitive : json["primitives"].items()) {
      if (!primitive["attributes"]["POSITION"]) continue;
      const bool begins_run = deformer && !have_same_vertices(primitive, previous);
      if (begins_run) runs_.push_back({primitive, deformer, deformer->runs.size()});
      const Primitive& p =
          mesh.primitives.emplace_back(plan_primitive(primitive, deformer ? runs_.size() : 0));
      if (begins_run)
        deformer->runs.push_back({p.first_position, p.vertex_count, p.first_normal, p.first_tangent});
      previous = primitive;
    }
    return mesh;
  }

  void fill(Scene& scene) const {
    tbb::parallel_invoke([&] { indices_.fill(scene.indices); }, [&] { positions_.fill(scene.positions); },
                         [&] { normals_.fill(scene.normals); }, [&] { tangents_.fill(scene.tangents); },
                         [&] { colors_.fill(scene.colors); }, [&] { uvs_.fill(scene.uvs); });
    tbb::parallel_for_each(runs_, [&](const PlannedRun& run) {
      read_deformation(document_, attributes_, run.primitive, *run.deformer, run.deformer->runs[run.number]);
    });
  }

 private:
  struct PlannedRun {
    Json primitive;
    Deformer* deformer;
    size_t number;
  };

  // Vertices that a deformer writes belong to its run alone, which has a number above 0.
  Primitive plan_primitive(Json json, u64 run) {
    Primitive primitive = {.material = document_.material_of(json)};
    primitive.vertex_count = attributes_.find(json, "POSITION", {3, 3}).count;
    const auto first_of = [&]<class T>(const std::string& name, Shape shape, ArrayPlan<T>& array,
                                       u64 owner = 0) {
      Attribute attribute = attributes_.find(json, name, shape, primitive.vertex_count);
      if (!attribute.read) return kNone;
      attribute.source.back() = owner;
      return array.reserve(attribute.source, attribute.count,
                           [read = attribute.read](T* out) { read(reinterpret_cast<float*>(out)); });
    };
    primitive.first_position = first_of("POSITION", {3, 3}, positions_, run);
    primitive.first_normal = first_of("NORMAL", {3, 3}, normals_, run);
    if (primitive.first_normal != kNone)
      primitive.first_tangent = first_of("TANGENT", {3, 4}, tangents_, run);
    primitive.first_color = first_of("COLOR_0", {3, 4}, colors_);
    const UvSets sets = primitive.material == kNone ? kFirstUvSets : uv_sets_[primitive.material];
    for (int i = 0; i < 2; ++i)
      primitive.first_uv[i] = first_of(fmt::format("TEXCOORD_{}", sets[i]), {2, 2}, uvs_);
    if (!plan_draco_indices(json, primitive)) plan_indices(json, primitive);
    return primitive;
  }

  bool plan_draco_indices(Json json, Primitive& primitive) {
    const DracoMesh* mesh = attributes_.draco_of(json);
    if (!mesh || mesh->triangle_count() == 0) return false;
    primitive.element_count = mesh->triangle_count();
    primitive.first_index =
        indices_.reserve({draco_extension(json)["bufferView"].integer()}, u64(3) * mesh->triangle_count(),
                         [mesh](u32* out) { mesh->read_triangles(out); });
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
  Attributes attributes_;
  std::span<const UvSets> uv_sets_;
  std::vector<PlannedRun> runs_;
  ArrayPlan<Vec3> positions_, normals_;
  ArrayPlan<Vec4> tangents_, colors_;
  ArrayPlan<Vec2> uvs_;
  ArrayPlan<u32> indices_;
};

}  // namespace

void read_meshes(const Document& document, std::span<const MeshUse> meshes, std::span<const UvSets> uv_sets,
                 Scene& scene) {
  MeshReader reader(document, meshes, uv_sets);
  for (const auto& [json, deformer] : meshes)
    scene.meshes.push_back(reader.plan(json, deformer == kNone ? nullptr : &scene.rig.deformers[deformer]));
  reader.fill(scene);
}

}  // namespace twinlight::gltf
