#include "io/gltf/check_sizes.h"

#include <algorithm>
#include <set>

#include "io/gltf/attributes.h"
#include "io/gltf/primitive_mode.h"
#include "io/limits.h"

namespace twinlight::gltf {
namespace {

// These round up what the readers keep: a Vec4, three indices, and a double for each of a key's numbers.
constexpr double kAttributeBytes = 16, kStripBytes = 12, kKeyBytes = 32;
// With its decoder's own tables.
constexpr double kDracoBytes = 64;

class Tally {
 public:
  explicit Tally(const Document& document) : document_(document), meshes_(document["meshes"].size()) {}

  void add_node(Json node, bool has_animated_weights) {
    things_ += int(bool(node["camera"])) + int(bool(node.extension("KHR_lights_punctual")));
    if (!node["mesh"]) return;
    const Json json = node["mesh"].pick_from(document_["meshes"]);
    std::optional<MeshSize>& mesh = meshes_[node["mesh"].integer()];
    if (!mesh) mesh = add_mesh(json);

    double instances = 1;
    for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"})
      instances =
          std::max(instances, count_of(node.extension("EXT_mesh_gpu_instancing")["attributes"][name]));
    things_ += instances;
    parts_ += instances * mesh->parts;
    const size_t name = std::max(node["name"].text_or("").size(), json["name"].text_or("").size());
    bytes_ += instances * double(std::min(name, kLongestName) + json["weights"].size() * sizeof(double));

    const Json skin = node["skin"];
    if (skin) bytes_ += joint_bytes(skin.pick_from(document_["skins"]));
    if (skin || has_animated_weights || (node["weights"] ? has_weight(node) : mesh->has_weight))
      bytes_ += mesh->deformed_bytes;
  }

  void add_sampler(Json sampler) {
    bytes_ += sizeof(double) * count_of(sampler["input"]) + kKeyBytes * count_of(sampler["output"]);
  }

  void check() const {
    check_count(things_, kMostThings, "objects, lights and cameras, with instances counted");
    check_count(parts_, kMostPlacedParts, "primitives, with instances counted");
    check_decoded_bytes(bytes_ + document_.unpacked_bytes(), document_.stored_bytes(),
                        "meshes and animations");
  }

 private:
  struct MeshSize {
    double parts = 0;
    double deformed_bytes = 0;  // for each node that skins or morphs it
    bool has_weight = false;
  };

  static bool has_weight(Json owner) {
    return std::ranges::any_of(owner["weights"].items(), [](Json weight) { return weight.number() != 0; });
  }

  // A count that its view cannot hold is for Accessor to refuse, with a better message.
  double count_of(Json index) const {
    if (!index) return 0;
    const Json accessor = index.pick_from(document_["accessors"]);
    const auto within = [&](Json count, Json view) {
      return count.integer_or(0) > (view ? document_.view(view).size() : kMostZeros) ? 0
                                                                                     : count.number_or(0.0);
    };
    return within(accessor["count"], accessor["bufferView"]) +
           within(accessor["sparse"]["count"], accessor["sparse"]["values"]["bufferView"]);
  }

  double joint_bytes(Json skin) const {
    return sizeof(Joint) * std::max(double(skin["joints"].size()), count_of(skin["inverseBindMatrices"]));
  }

  MeshSize add_mesh(Json json) {
    MeshSize mesh = {.has_weight = has_weight(json)};
    Json previous;
    for (const Json primitive : json["primitives"].items()) {
      ++mesh.parts;
      mesh.deformed_bytes += sizeof(Primitive);
      if (!primitive["attributes"]["POSITION"]) continue;
      const double bytes = add_primitive(primitive);
      if (!have_same_vertices(primitive, previous)) mesh.deformed_bytes += bytes;
      previous = primitive;
    }
    return mesh;
  }

  // Adds what no earlier primitive shares. Gives the size of a deformer's copy.
  double add_primitive(Json json) {
    const Json attributes = json["attributes"], packed = draco_extension(json);
    const u64 view = packed ? packed["bufferView"].integer() : kNone;
    const DracoCounts draco = packed ? draco_counts(document_, packed) : DracoCounts();
    if (seen_.insert({view, kNone, kNone, kNone}).second)
      bytes_ += kDracoBytes * (draco.faces + draco.points);

    double copy = 0;
    for (const auto& [name, index] : attributes.members()) {
      if (name.starts_with('_')) continue;
      const Json id = packed["attributes"][name];
      const double bytes = kAttributeBytes * (id ? draco.points : count_of(index));
      if (seen_.insert({id ? view : kNone, (id ? id : index).integer(), kNone, kNone}).second)
        bytes_ += bytes;
      copy += bytes;
    }
    for (const Json target : json["targets"].items()) {
      copy += sizeof(MorphTarget);
      for (const char* name : {"POSITION", "NORMAL", "TANGENT"})
        copy += sizeof(Vec3) * count_of(target[name]);
    }
    // Repairing a broken vertex gives a primitive indices of its own, so each set of vertices counts.
    const u64 mode = json["mode"].integer_or(u64(Mode::triangles));
    const Json indices = json["indices"], positions = attributes["POSITION"];
    if (seen_.insert({view, positions.integer(), indices.integer_or(kNone), mode}).second)
      bytes_ += (is_list(Mode(mode)) ? sizeof(u32) : kStripBytes) * count_of(indices ? indices : positions);
    return copy;
  }

  const Document& document_;
  std::vector<std::optional<MeshSize>> meshes_;
  std::set<Source> seen_;
  double things_ = 0, parts_ = 0, bytes_ = 0;
};

}  // namespace

void check_sizes(const Document& document, std::span<const FileNode> nodes, std::span<const u32> animations) {
  Tally tally(document);
  std::vector<bool> has_animated_weights(nodes.size());
  for (const u32 number : animations) {
    const Json animation = document["animations"].item(number);
    for (const Json channel : animation["channels"].items()) {
      const Json target = channel["target"];
      if (!target["node"]) continue;
      const u32 node = target["node"].index_into(document["nodes"]);
      if (target["path"].text() == "weights") has_animated_weights[node] = true;
      tally.add_sampler(channel["sampler"].pick_from(animation["samplers"]));
    }
  }
  for (size_t i = 0; i < nodes.size(); ++i)
    if (nodes[i].is_placed) tally.add_node(nodes[i].json, has_animated_weights[i]);
  tally.check();
}

}  // namespace twinlight::gltf
