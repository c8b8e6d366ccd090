// What makes a scene move: nodes that carry things, curves that drive the nodes, and meshes that bend.
#pragma once

#include "scene/camera.h"
#include "scene/curve.h"
#include "scene/light.h"
#include "scene/object.h"

namespace twinlight {

/// Its place in the world is the product of its parent's, `local` and its link's. Both come before it in the
/// rig. A link lets many placements of a model share that model's own nodes.
struct Node {
  u32 parent = kNone;
  DMat4 local = DMat4(1);
  u32 link = kNone;
};

/// Sets a node's local transform.
struct Motion {
  u32 node = 0;
  Curve translation;
  Curve rotation;  // of quaternions, or of three angles in degrees
  Curve scale;
  /// In place of a rotation and a scale: the node then has (0, 0, -1) at this point.
  Curve target;
  DVec3 up = {0, 1, 0};
};

/// What a weight of 1 adds to each vertex. An array may be empty.
struct MorphTarget {
  std::vector<Vec3> positions, normals, tangents;
};

/// Vertices that belong to one deformer.
struct VertexRun {
  u32 first_position = 0, vertex_count = 0;  // these are as in a Primitive
  u32 first_normal = kNone, first_tangent = kNone;
  std::vector<MorphTarget> targets;
  /// The joints that pull each vertex, equally many for all.
  struct Pull {
    u32 joint;
    float weight;
  };
  std::vector<Pull> pulls;

  // The vertices at rest, which the first pose takes from the scene.
  std::vector<Vec3> positions, normals;
  std::vector<Vec4> tangents;
};

struct Joint {
  u32 node;
  DMat4 inverse_bind;
};

/// Morphs the vertices of one mesh, and then skins them.
struct Deformer {
  std::vector<VertexRun> runs;
  Curve weights;  // of the morph targets
  std::vector<Joint> joints;
  DMat4 to_mesh = DMat4(1);  // from the joints' world
};

/// An object, camera or light in the space of a node, or of the world.
template <class T>
struct Mounted {
  T item;
  u32 node = kNone;
};

struct Contents {
  std::vector<Mounted<Object>> objects;
  std::vector<Mounted<Camera>> cameras;
  std::vector<Mounted<Light>> lights;
};

struct Rig {
  std::vector<Node> nodes;
  std::vector<Motion> motions;
  std::vector<Deformer> deformers;
  Contents contents;  // in the order of the scene's own lists

  /// Calls visit(curve) on every curve. Self is Rig or const Rig.
  template <class Self, class Visit>
  static void for_each_curve(Self& rig, Visit visit) {
    for (auto& motion : rig.motions)
      for (auto* curve : {&motion.translation, &motion.rotation, &motion.scale, &motion.target})
        visit(*curve);
    for (auto& deformer : rig.deformers) visit(deformer.weights);
  }
};

}  // namespace twinlight
