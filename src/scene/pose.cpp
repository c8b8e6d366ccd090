#include "scene/pose.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "scene/deform.h"
#include "scene/place.h"
#include "scene/transform.h"

namespace twinlight {
namespace {

DMat4 local_transform(const Motion& motion, double time) {
  const DVec3 position = motion.translation.vector_at(time);
  if (!motion.target.is_empty()) {
    const DVec3 target = motion.target.vector_at(time);
    // In the instant in which it passes through its target, it looks along -Z.
    if (target == position) return glm::translate(DMat4(1), position);
    return glm::scale(look_at(position, target, motion.up), DVec3(1, 1, glm::distance(position, target)));
  }
  const DVec3 scale = motion.scale.vector_at(time);
  return motion.rotation.width() == 4 ? compose(position, motion.rotation.rotation_at(time), scale)
                                      : compose(position, motion.rotation.vector_at(time), scale);
}

// What has left the range of floats shrinks to nothing.
DMat4 usable(const DMat4& transform) {
  const double size = glm::length(glm::abs(transform[0]) + glm::abs(transform[1]) + glm::abs(transform[2]) +
                                  glm::abs(transform[3]));
  return size < 1e38 ? transform : glm::scale(DMat4(1), DVec3(0));
}

template <class T>
void place_all(const std::vector<Mounted<T>>& mounted, std::span<const DMat4> transforms,
               std::vector<T>& all) {
  all.reserve(mounted.size());
  for (const auto& [item, node] : mounted)
    all.push_back(node == kNone ? item : placed(item, transforms[node]));
}

}  // namespace

std::vector<DMat4> node_transforms(std::span<const Node> nodes) {
  std::vector<DMat4> transforms;
  transforms.reserve(nodes.size());
  for (const Node& node : nodes) {
    const DMat4 own = node.parent == kNone ? node.local : transforms[node.parent] * node.local;
    transforms.push_back(node.link == kNone ? own : own * transforms[node.link]);
  }
  return transforms;
}

void place_contents(Scene& scene) {
  const std::vector<DMat4> transforms = node_transforms(scene.rig.nodes);
  const Contents& contents = scene.rig.contents;
  place_all(contents.objects, transforms, scene.objects);
  place_all(contents.cameras, transforms, scene.cameras);
  place_all(contents.lights, transforms, scene.lights);
}

void pose(Scene& scene, double seconds) {
  Rig& rig = scene.rig;
  if (rig.motions.empty() && rig.deformers.empty()) return;
  for (const Motion& motion : rig.motions) rig.nodes[motion.node].local = local_transform(motion, seconds);
  std::vector<DMat4> transforms = node_transforms(rig.nodes);
  std::ranges::transform(transforms, transforms.begin(), usable);

  for (size_t i = 0; i < rig.contents.objects.size(); ++i)
    if (const auto& [object, node] = rig.contents.objects[i]; node != kNone)
      scene.objects[i].to_world = usable(transforms[node] * object.to_world);
  for (size_t i = 0; i < rig.contents.cameras.size(); ++i)
    if (const auto& [camera, node] = rig.contents.cameras[i]; node != kNone)
      scene.cameras[i] = placed(camera, transforms[node]);
  for (size_t i = 0; i < rig.contents.lights.size(); ++i)
    if (const auto& [light, node] = rig.contents.lights[i]; node != kNone) {
      const Light moved = placed(light, transforms[node]);
      scene.lights[i].position = moved.position;
      scene.lights[i].direction = moved.direction;
    }
  tbb::parallel_for_each(rig.deformers,
                         [&](Deformer& deformer) { deform(deformer, transforms, seconds, scene); });
}

SceneChanges repose(Scene& scene, double seconds) {
  SceneChanges changes = {.shapes = !scene.rig.deformers.empty()};
  std::vector<DMat4> before;
  for (size_t i = 0; !changes.shapes && i < scene.objects.size(); ++i)
    before.push_back(scene.objects[i].to_world);
  pose(scene, seconds);
  for (u32 i = 0; i < before.size(); ++i)
    if (scene.objects[i].to_world != before[i]) changes.moves.push_back({i, scene.objects[i].to_world});
  return changes;
}

void drop_still_parts(Rig& rig) {
  std::vector<bool> moves(rig.nodes.size());
  for (const Motion& motion : rig.motions) moves[motion.node] = true;
  for (size_t i = 0; i < moves.size(); ++i)
    for (const u32 carrier : {rig.nodes[i].parent, rig.nodes[i].link})
      if (carrier != kNone && moves[carrier]) moves[i] = true;
  std::erase_if(rig.deformers, [&](const Deformer& deformer) {
    return deformer.weights.times.size() < 2 &&
           std::ranges::none_of(deformer.joints, [&](const Joint& joint) { return moves[joint.node]; });
  });
  if (duration_of(rig) == 0) rig = {};
}

double duration_of(const Rig& rig) {
  double end = 0;
  Rig::for_each_curve(rig, [&](const Curve& curve) {
    if (curve.times.size() > 1) end = max_of(end, curve.times.back());
  });
  return end;
}

}  // namespace twinlight
