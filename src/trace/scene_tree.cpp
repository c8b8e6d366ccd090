#include "trace/scene_tree.h"

#include <algorithm>
#include <numeric>

namespace twinlight {
namespace {

// Flattening a smaller mesh again, with all others like it, is quicker than giving each a tree.
constexpr u32 kLeastMovingInstance = 256;

u32 mesh_of(const DeviceScene& scene, u32 object) { return scene.source().objects[object].mesh; }
u32 size_of(const DeviceScene& scene, u32 object) {
  return scene.meshes()[mesh_of(scene, object)].element_count;
}

// Those that save the most. Once two levels are paid for, fewer copies are worth their memory.
std::vector<bool> meshes_to_instance(const DeviceScene& scene, u64 most_copies) {
  const size_t count = scene.meshes().size();
  std::vector<u64> copies(count);
  std::vector<bool> is_used(count), is_chosen(count);
  for (const Object& object : scene.source().objects) {
    if (is_used[object.mesh]) copies[object.mesh] += scene.meshes()[object.mesh].element_count;
    is_used[object.mesh] = true;
  }
  u64 left = std::reduce(copies.begin(), copies.end());
  if (left <= most_copies) return is_chosen;
  std::vector<u32> meshes(count);
  std::iota(meshes.begin(), meshes.end(), 0);
  std::ranges::stable_sort(meshes, std::greater(), [&](u32 mesh) { return copies[mesh]; });
  for (auto mesh = meshes.begin(); left > most_copies / 8; left -= copies[*mesh++]) is_chosen[*mesh] = true;
  return is_chosen;
}

// One leaf of the tree of instances.
struct Placement {
  u32 tree;
  u32 object;  // kNone for a tree in world space
};

struct PlacedTree {
  TreeView view;
  Box box;
};

struct PlaceInstance {
  const PlacedObject* objects;
  const PlacedTree* trees;
  const Placement* placements;
  Instance* instances;
  Box* boxes;

  TL_INLINE void operator()(u32 i) const {
    const PlacedTree tree = trees[placements[i].tree];
    if (placements[i].object == kNone) {
      instances[i] = Instance::unmoved(tree.view);
      boxes[i] = tree.box;
      return;
    }
    const PlacedObject& object = objects[placements[i].object];
    instances[i] = Instance::of(tree.view, tree.box, object.to_world, object.first_id, object.is_mirrored);
    boxes[i] = Instance::world_box(object.to_world, tree.box);
  }
};

}  // namespace

void SceneTree::prepare(Device& device, const DeviceScene& scene, double expected_rays, u32 most_copies) {
  const bool is_good = is_built_ && most_copies == most_copies_ &&
                       (is_best_ || !repays_best_build(expected_rays, stored_triangles_));
  if (is_good && moved_.empty()) return;
  is_built_ = false;  // until it is, should memory run out
  top_ = {};
  has_moved_.resize(scene.objects().size());
  for (const u32 object : moved_) has_moved_[object] = true;
  if (is_good) {
    follow_moves(device, scene);
  } else {
    still_ = {};
    loose_ = {};
    of_meshes_.clear();
    most_copies_ = most_copies;
    choose_homes(scene);
    is_best_ = repays_best_build(expected_rays, stored_triangles_);
    still_ = flattened(device, scene, Home::still);
    loose_ = flattened(device, scene, Home::loose);
    has_alpha_tests_ = std::ranges::any_of(
        scene.source().materials, [](const Material& m) { return m.alpha_mode != AlphaMode::opaque; });
  }
  moved_.clear();
  build_top(device, scene, expected_rays);
  is_built_ = true;
}

SceneTree::Home SceneTree::home_apart(const DeviceScene& scene, u32 object, bool wants_instance) {
  const PlacedObject& placed = scene.objects()[object];
  const Basis& adjugate = placed.to_object;
  if (size_of(scene, object) == 0 || abs_of(adjugate.x) + abs_of(adjugate.y) + abs_of(adjugate.z) == Vec3(0))
    return Home::none;
  const Box& box = scene.meshes()[mesh_of(scene, object)].box;
  return wants_instance && Instance::can_invert(placed.to_world, box) ? Home::instance : Home::loose;
}

void SceneTree::choose_homes(const DeviceScene& scene) {
  const std::vector<bool> is_instanced = meshes_to_instance(scene, most_copies_);
  std::vector<bool> has_tree(scene.meshes().size());
  homes_.resize(scene.objects().size());
  stored_triangles_ = still_triangles_ = removed_triangles_ = 0;
  for (u32 object = 0; object < homes_.size(); ++object) {
    const u32 mesh = mesh_of(scene, object), size = size_of(scene, object);
    Home& home = homes_[object];
    home =
        home_apart(scene, object, is_instanced[mesh] || (has_moved_[object] && size >= kLeastMovingInstance));
    if (home == Home::loose && !has_moved_[object]) {
      home = Home::still;
      still_triangles_ += size;
    }
    if (home != Home::none && !(home == Home::instance && has_tree[mesh])) stored_triangles_ += size;
    if (home == Home::instance) has_tree[mesh] = true;
  }
}

// An object that moves for the first time is struck out of the still tree. That is built again only when it
// is mostly empty, or when the object may have stood in for copies of itself.
void SceneTree::follow_moves(Device& device, const DeviceScene& scene) {
  std::vector<IdRange> leaving;
  bool changes_loose = false;
  for (const u32 object : moved_) {
    const u32 first_id = scene.objects()[object].first_id, size = size_of(scene, object);
    const Home home = home_apart(scene, object,
                                 size >= kLeastMovingInstance || of_meshes_.contains(mesh_of(scene, object)));
    const Home before = std::exchange(homes_[object], home);
    if (before == Home::still) {
      leaving.push_back({first_id, first_id + size});
      removed_triangles_ += size;
    }
    changes_loose |= before == Home::loose || home == Home::loose;
  }
  if (!leaving.empty() && (still_.lacks_copies || 2 * removed_triangles_ > still_triangles_)) {
    still_triangles_ -= std::exchange(removed_triangles_, 0);
    still_ = {};
    still_ = flattened(device, scene, Home::still);
  } else {
    remove_triangles(device, still_, leaving);
  }
  if (changes_loose) {
    loose_ = {};
    loose_ = flattened(device, scene, Home::loose);
  }
}

std::vector<u32> SceneTree::objects_at(Home home) const {
  std::vector<u32> objects;
  for (u32 object = 0; object < homes_.size(); ++object)
    if (homes_[object] == home) objects.push_back(object);
  return objects;
}

// Without objects there is no tree.
WideTree SceneTree::flattened(Device& device, const DeviceScene& scene, Home home) const {
  const std::vector<u32> objects = objects_at(home);
  if (objects.empty()) return {};
  Workspace work(device);
  return build_tree(device, flatten(device, work, scene, objects), options());
}

void SceneTree::build_top(Device& device, const DeviceScene& scene, double expected_rays) {
  const std::vector<u32> objects = objects_at(Home::instance);
  if (objects.empty() && loose_.bytes.empty()) {
    if (still_.bytes.empty()) still_ = build_tree(device, {}, kFastBuild);
    return;
  }
  std::vector<PlacedTree> trees;
  const auto add = [&](const WideTree& tree) {
    trees.push_back({tree.view(), tree.box});
    return u32(trees.size() - 1);
  };
  std::vector<Placement> placements;
  for (const WideTree* tree : {&still_, &loose_})
    if (!tree->bytes.empty()) placements.push_back({add(*tree), kNone});
  std::vector<u32> tree_of_mesh(scene.meshes().size(), kNone);
  for (const u32 object : objects) {
    const u32 mesh = mesh_of(scene, object);
    if (tree_of_mesh[mesh] == kNone) {
      Workspace work(device);
      if (!of_meshes_.contains(mesh))
        of_meshes_.emplace(mesh, build_tree(device, mesh_triangles(device, work, scene, object), options()));
      tree_of_mesh[mesh] = add(of_meshes_.at(mesh));
    }
    placements.push_back({tree_of_mesh[mesh], object});
  }

  const auto count = u32(placements.size());
  Workspace work(device);
  const PlaceInstance place = {scene.view().objects, work.copy_of(trees), work.copy_of(placements),
                               instances_.reserve(device, count), work.array<Box>(count)};
  device.for_each(count, place);
  // Among a few instances there is little to improve.
  const bool is_best = count > 64 && repays_best_build(expected_rays, count);
  top_ = build_instance_tree(device, place.boxes, count, is_best ? kBestBuild : kFastBuild);
}

}  // namespace twinlight
