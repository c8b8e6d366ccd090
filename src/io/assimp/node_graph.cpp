#include "io/assimp/node_graph.h"

#include <algorithm>

#include "core/error.h"
#include "io/limits.h"

namespace twinlight::assimp {

// Kahn 1962, "Topological sorting of large networks". What it never reaches lies in or below a cycle.
void check_node_graph(const NodeGraph& graph) {
  struct Reached {
    size_t parents_left = 0;
    double copies = 0, depth = 1;
  };
  std::vector<Reached> nodes(graph.size());
  for (const std::vector<u32>& children : graph)
    for (const u32 child : children) ++nodes[child].parents_left;
  std::vector<u32> order;
  for (u32 i = 0; i < nodes.size(); ++i)
    if (nodes[i].parents_left == 0) {
      order.push_back(i);
      nodes[i].copies = 1;
    }
  double total = 0;
  for (size_t i = 0; i < order.size(); ++i) {
    const Reached& parent = nodes[order[i]];
    check_count(total += parent.copies, kMostAssimpNodes, "nodes or more, with instances counted");
    check_count(parent.depth, kDeepestNesting, "levels of nodes or more");
    for (const u32 number : graph[order[i]]) {
      Reached& child = nodes[number];
      child.copies += parent.copies;
      child.depth = std::max(child.depth, parent.depth + 1);
      if (--child.parents_left == 0) order.push_back(number);
    }
  }
  if (order.size() < nodes.size()) throw FileError("a node is its own ancestor");
}

}  // namespace twinlight::assimp
