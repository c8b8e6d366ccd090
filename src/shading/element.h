// From an id to the triangle, line or point that it names, and from a pixel to a place on that. In a file
// that is compiled without contraction, all of this gives the same bits on every device.
#pragma once

#include "shading/scene_view.h"
#include "shading/view.h"

namespace twinlight {

struct Element {
  u32 object;
  u32 number;  // within the object
  Corners corners;

  TL_INLINE Element(const SceneView& scene, u32 id) : object(scene.object_of(id)) {
    number = id - scene.objects[object].first_id;
    corners = load_constant(scene.elements + (scene.objects[object].first_element + number));
  }

  /// A mirrored object's corners run clockwise when seen from the front.
  TL_INLINE Triangle in_world(const SceneView& scene) const {
    const Affine& to_world = load_constant(&scene.objects[object].to_world);
    const auto corner = [&](int i) { return to_world.point(scene.positions[corners.vertices[i]]); };
    return {{corner(0), corner(1), corner(2)}};
  }

  TL_INLINE const PrimitiveLayout& primitive(const SceneView& scene) const {
    return scene.primitives[corners.primitive];
  }
};

/// The value at weights (u, v) of the second and third corners. Equal values come out exactly.
template <class T>
TL_INLINE T interpolate(T a, T b, T c, Vec2 weights) {
  return a + (b - a) * weights.x + (c - a) * weights.y;
}

template <class T>
TL_INLINE T interpolate(const Aligned<T>* values, u32 offset, const Corners& corners, Vec2 weights) {
  const auto at = [&](int i) { return Aligned<T>(values[corners.vertices[i] + offset]).value; };
  return interpolate(at(0), at(1), at(2), weights);
}

/// Lines along one direction meet a triangle's plane at weights that are linear in where the lines are.
/// Möller and Trumbore 1997, "Fast, Minimum Storage Ray/Triangle Intersection".
struct PlaneProjection {
  Vec3 to_u, to_v;

  TL_INLINE PlaneProjection(const Triangle& triangle, Vec3 direction) {
    const Vec3 edge1 = triangle.v[1] - triangle.v[0], edge2 = triangle.v[2] - triangle.v[0];
    const Vec3 across = cross(direction, edge2);
    const float determinant = -dot(triangle.normal(), direction),
                scale = determinant != 0 ? 1 / determinant : 0;
    to_u = across * scale, to_v = cross(edge1, direction) * scale;
  }

  /// For the line through the first corner plus `offset`.
  TL_INLINE Vec2 weights(Vec3 offset) const { return {dot(to_u, offset), dot(to_v, offset)}; }
};

/// Where a pixel's ray meets an element, with the weights of the corners in `footprint`.
struct PixelHit {
  float depth;
  Footprint footprint;
};

/// The rasterizer snaps corners, and gives lines and points a width, so the ray may pass just outside. The
/// result is then held within the element.
TL_INLINE PixelHit meet(const Triangle& element, Topology topology, const View& view, const PixelRay& ray) {
  const Vec3 offset = ray.origin - element.v[0];
  const Vec3 depths(view.depth_of(element.v[0]), view.depth_of(element.v[1]), view.depth_of(element.v[2]));
  if (topology != Topology::triangles) {
    const Vec3 across = cross(element.v[1] - element.v[0], ray.direction);
    const float along = saturate(dot(cross(offset, ray.direction), across) / length_squared(across));
    return {lerp(depths.x, depths.y, along), {{along, 0}, {0, 0}, {0, 0}}};
  }
  // The plane gives the depth, since on a vast floor the weights are too coarse for that.
  const Vec3 normal = element.normal();
  const float depth =
      clamp_to(-dot(normal, offset) / dot(normal, ray.direction), smallest(depths), largest(depths));
  const PlaneProjection plane(element, ray.direction);
  const Vec2 exact = plane.weights(offset + ray.direction * depth), size = view.pixel_size(depth);
  const float u = saturate(exact.x);
  return {depth,
          {{u, clamp_to(exact.y, 0.0f, 1 - u)},
           plane.weights(view.axes.x) * size.x,
           plane.weights(view.axes.y) * size.y}};
}

/// From a footprint on an element to one in a slot's texture.
TL_INLINE Footprint in_texture(const SceneView& scene, const Element& element, const TextureSlot& slot,
                               const Footprint& on_element) {
  const PrimitiveLayout& primitive = element.primitive(scene);
  if (!primitive.has_uvs[slot.uv_set]) return {slot.offset, {0, 0}, {0, 0}};
  const auto corner = [&](int i) {
    return Aligned<Vec2>(scene.uvs[element.corners.vertices[i] + primitive.uv_offsets[slot.uv_set]]).value;
  };
  const auto turned = [&](Vec2 uv) { return slot.u_axis * uv.x + slot.v_axis * uv.y; };
  const Vec2 first = corner(0), edge1 = turned(corner(1) - first), edge2 = turned(corner(2) - first);
  const auto change = [&](Vec2 weights) { return edge1 * weights.x + edge2 * weights.y; };
  return {slot.offset + turned(first) + change(on_element.at), change(on_element.per_x),
          change(on_element.per_y)};
}

/// The share of light that the element stops at a point: 1 if opaque, 0 or 1 under a mask.
TL_INLINE float opacity_at(const SceneView& scene, const Element& element, Vec2 weights) {
  const PrimitiveLayout& primitive = element.primitive(scene);
  const Material& material = scene.materials[primitive.material];
  if (material.alpha_mode == AlphaMode::opaque) return 1;
  float alpha = material.base_color.w;
  if (primitive.has_colors)
    alpha *= interpolate(scene.colors, primitive.color_offset, element.corners, weights).w;
  if (const TextureSlot& slot = material.base_color_texture; slot.texture != kNone)
    alpha *= scene.textures.alpha(slot.texture, in_texture(scene, element, slot, {weights, {}, {}}).at);
  return material.alpha_mode == AlphaMode::mask ? float(alpha >= material.alpha_cutoff) : saturate(alpha);
}

}  // namespace twinlight
