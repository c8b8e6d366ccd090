#include "io/gltf/node_tree.h"

#include <fmt/format.h>

#include "io/limits.h"
#include "scene/transform.h"

namespace twinlight::gltf {
namespace {

DVec3 translation_of(Json node) { return node["translation"].numbers_or(DVec3(0)); }
DVec4 rotation_of(Json node) { return node["rotation"].numbers_or(DVec4(0, 0, 0, 1)); }
DVec3 scale_of(Json node) { return node["scale"].numbers_or(DVec3(1)); }

DMat4 local_transform(Json node) {
  return node["matrix"].numbers_or(compose(translation_of(node), rotation_of(node), scale_of(node)));
}

std::vector<u32> find_parents(Json nodes) {
  std::vector<u32> parents(nodes.size(), kNone);
  for (u32 parent = 0; parent < parents.size(); ++parent)
    for (const Json child : nodes.item(parent)["children"].items()) {
      const u32 index = child.index_into(nodes);
      if (parents[index] != kNone)
        child.fail(fmt::format("node {} is already a child of node {}", index, parents[index]));
      parents[index] = parent;
    }
  return parents;
}

// A file without scenes shows all of its nodes.
void mark_scene_roots(const Document& document, std::vector<FileNode>& nodes) {
  const Json scenes = document["scenes"], chosen = document["scene"];
  if (scenes.size() == 0) {
    for (FileNode& node : nodes) node.is_placed = true;
    return;
  }
  for (const Json root : (chosen ? chosen.pick_from(scenes) : scenes.item(0))["nodes"].items())
    nodes[root.index_into(document["nodes"])].is_placed = true;
}

}  // namespace

std::vector<FileNode> read_node_tree(const Document& document, Rig& rig) {
  check_count(double(document["nodes"].size()), kMostNodes, "nodes");
  std::vector<FileNode> nodes;
  for (const Json json : document["nodes"].items()) nodes.push_back({json});
  const std::vector<u32> parents = find_parents(document["nodes"]);
  mark_scene_roots(document, nodes);

  // Climbs from each node to one that is finished, and finishes the nodes on the way back down.
  enum class State : u8 { waiting, climbed, finished };
  std::vector<State> states(nodes.size(), State::waiting);
  std::vector<u32> climbed;
  for (u32 start = 0; start < nodes.size(); ++start) {
    for (u32 i = start; i != kNone && states[i] != State::finished; i = parents[i]) {
      if (states[i] == State::climbed) nodes[i].json.fail("is its own ancestor");
      states[i] = State::climbed;
      climbed.push_back(i);
    }
    for (; !climbed.empty(); climbed.pop_back()) {
      const u32 i = climbed.back();
      states[i] = State::finished;
      nodes[i].in_rig = u32(rig.nodes.size());
      const FileNode parent = parents[i] == kNone ? FileNode() : nodes[parents[i]];
      rig.nodes.push_back({parent.in_rig, local_transform(nodes[i].json)});
      nodes[i].is_placed |= parent.is_placed;
    }
  }
  return nodes;
}

Motion motion_at_rest(const FileNode& node) {
  if (node.json["matrix"].numbers_or(DMat4(1)) != DMat4(1))
    node.json["matrix"].fail("an animated node must have a translation, a rotation and a scale instead");
  return {node.in_rig, Curve::constant(translation_of(node.json)), Curve::constant(rotation_of(node.json)),
          Curve::constant(scale_of(node.json))};
}

}  // namespace twinlight::gltf
