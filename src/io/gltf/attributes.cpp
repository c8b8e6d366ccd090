#include "io/gltf/attributes.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

namespace twinlight::gltf {

Attributes::Attributes(const Document& document, std::span<const MeshUse> meshes) : document_(document) {
  std::vector<std::pair<Json, DracoMesh*>> jobs;
  for (const MeshUse& mesh : meshes)
    for (const Json primitive : mesh.json["primitives"].items())
      if (const Json packed = draco_extension(primitive); packed && primitive["attributes"]["POSITION"])
        if (const auto [entry, is_new] = draco_.try_emplace(packed["bufferView"].integer()); is_new)
          jobs.emplace_back(packed, &entry->second);
  tbb::parallel_for_each(jobs, [&](const auto& job) { *job.second = DracoMesh(document, job.first); });
}

Attribute Attributes::find(Json primitive, std::string_view name, Shape shape, u32 vertex_count) const {
  const Json index = primitive["attributes"][name], packed = draco_extension(primitive);
  if (!index) return {};
  Attribute found;
  if (const Json id = packed["attributes"][name]) {
    const DracoMesh* mesh = draco_of(primitive);
    const bool normalized = index.pick_from(document_["accessors"])["normalized"].is_true();
    found = {{packed["bufferView"].integer(), id.integer(), normalized},
             mesh->vertex_count(),
             [=](float* out) { mesh->read_attribute(id, shape, normalized, out); }};
  } else {
    const Accessor accessor(document_, index, shape);
    found = {{kNone, index.integer()}, accessor.count(), [=](float* out) { accessor.read(out); }};
  }
  if (found.count < vertex_count)
    index.fail(fmt::format("has {} elements, but POSITION has {}", found.count, vertex_count));
  return found;
}

const DracoMesh* Attributes::draco_of(Json primitive) const {
  const Json packed = draco_extension(primitive);
  return packed ? &draco_.at(packed["bufferView"].integer()) : nullptr;
}

}  // namespace twinlight::gltf
