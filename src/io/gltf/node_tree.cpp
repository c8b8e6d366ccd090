#include "io/gltf/node_tree.h"

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

namespace twinlight::gltf {
namespace {

DMat4 local_transform(Json node) {
  if (node["matrix"]) return node["matrix"].numbers_or(DMat4(1));
  return compose(node["translation"].numbers_or(DVec3(0)), node["rotation"].numbers_or(DVec4(0, 0, 0, 1)),
                 node["scale"].numbers_or(DVec3(1)));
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
void mark_scene_roots(const Document& document, std::vector<Node>& nodes) {
  const Json scenes = document["scenes"], chosen = document["scene"];
  if (scenes.size() == 0) {
    for (Node& node : nodes) node.is_placed = true;
    return;
  }
  for (const Json root : (chosen ? chosen.pick_from(scenes) : scenes.item(0))["nodes"].items())
    nodes[root.index_into(document["nodes"])].is_placed = true;
}

}  // namespace

DMat4 compose(DVec3 translation, DVec4 rotation, DVec3 scale) {
  const DMat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(rotation.w, DVec3(rotation))));
  return {DVec4(axes[0] * scale.x, 0), DVec4(axes[1] * scale.y, 0), DVec4(axes[2] * scale.z, 0),
          DVec4(translation, 1)};
}

std::vector<Node> read_node_tree(const Document& document) {
  std::vector<Node> nodes;
  for (const Json json : document["nodes"].items()) nodes.push_back({json, local_transform(json)});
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
      if (parents[i] == kNone) continue;
      nodes[i].to_world = nodes[parents[i]].to_world * nodes[i].to_world;
      nodes[i].is_placed |= nodes[parents[i]].is_placed;
    }
  }
  return nodes;
}

}  // namespace twinlight::gltf
