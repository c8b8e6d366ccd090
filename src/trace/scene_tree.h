// The trees that hold a scene's triangles. While memory allows and nothing has moved, that is one tree in
// world space. Otherwise a tree of instances stands above several.
#pragma once

#include <map>
#include <set>

#include "bvh/instance.h"
#include "trace/flatten.h"

namespace twinlight {

class SceneTree {
 public:
  /// Builds the trees that this many rays repay, unless as good ones are there. Flattening instances may add
  /// `most_copies` triangles to those that the meshes have.
  void prepare(Device& device, const DeviceScene& scene, double expected_rays, u32 most_copies);

  /// The next prepare() takes this object's place from the scene again.
  void note_move(u32 object) { moved_.insert(object); }

  TreeView view() const { return top_.bytes.empty() ? still_.view() : top_.view(instances_.data()); }
  bool has_alpha_tests() const { return has_alpha_tests_; }

 private:
  // Where an object's triangles are.
  enum class Home : u8 {
    still,     // flattened, and never moved
    loose,     // flattened into a tree that is built again when one of them moves
    instance,  // in its mesh's tree
    none,      // it has no area
  };

  void choose_homes(const DeviceScene& scene);
  void follow_moves(Device& device, const DeviceScene& scene);
  static Home home_apart(const DeviceScene& scene, u32 object, bool wants_instance);
  std::vector<u32> objects_at(Home home) const;
  WideTree flattened(Device& device, const DeviceScene& scene, Home home) const;
  void build_top(Device& device, const DeviceScene& scene, double expected_rays);
  BuildOptions options() const { return is_best_ ? kBestBuild : kFastBuild; }

  std::vector<Home> homes_;
  std::vector<bool> has_moved_;
  std::set<u32> moved_;  // since the last prepare()
  WideTree still_, loose_, top_;
  std::map<u32, WideTree> of_meshes_;
  Buffer<Instance> instances_;

  u32 most_copies_ = 0;
  u64 stored_triangles_ = 0;
  u64 still_triangles_ = 0, removed_triangles_ = 0;  // that still_ was built with, and has lost since
  bool is_built_ = false, is_best_ = false, has_alpha_tests_ = false;
};

}  // namespace twinlight
