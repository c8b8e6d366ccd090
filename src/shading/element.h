// From an id to the triangle, line or point that it names, and from a pixel to a place on that. In a file
// that is compiled without contraction, all of this gives the same bits on every device.
#pragma once

#include "shading/scene_view.h"
#include "shading/view.h"

namespace twinlight {

/// SIMD lanes hold elements of one primitive of one object.
template <Real F>
struct ElementOf {
  u32 object, primitive_index;
  IndexOf<F> number;  // within the object
  IndexOf<F> vertices[3];

  ElementOf() = default;
  TL_INLINE ElementOf(const SceneView& scene, u32 id) : object(scene.object_of(id)) {
    number = id - scene.objects[object].first_id;
    const Corners corners = load_constant(scene.elements + (scene.objects[object].first_element + number));
    primitive_index = corners.primitive;
    for (int i = 0; i < 3; ++i) vertices[i] = corners.vertices[i];
  }

  /// A mirrored object's corners run clockwise when seen from the front.
  TL_INLINE TriangleOf<F> in_world(const SceneView& scene) const {
    const Affine& to_world = load_constant(&scene.objects[object].to_world);
    const auto corner = [&](int i) { return to_world.point(gather(scene.positions, vertices[i])); };
    return {{corner(0), corner(1), corner(2)}};
  }

  /// As the `triangle` pass gives it.
  TL_INLINE IndexOf<F> label(const SceneView& scene) const {
    if (!scene.input_numbers) return number + 1;
    return gather(scene.input_numbers + scene.objects[object].first_element, number) + 1;
  }

  TL_INLINE const PrimitiveLayout& primitive(const SceneView& scene) const {
    return scene.primitives[primitive_index];
  }

  /// An attribute of a corner, with one of the primitive's offsets.
  template <class T>
  TL_INLINE auto at_corner(const T* values, u32 offset, int corner) const {
    return gather(values, vertices[corner] + offset);
  }
};
using Element = ElementOf<float>;

/// The value at weights (u, v) of the second and third corners. Equal values come out exactly.
template <class T, Real F = float>
TL_INLINE T interpolate(T a, T b, T c, Vec2Of<F> weights) {
  return a + (b - a) * weights.x + (c - a) * weights.y;
}

template <class T, Real F>
TL_INLINE auto interpolate(const T* values, u32 offset, const ElementOf<F>& element, Vec2Of<F> weights) {
  const auto at = [&](int corner) { return element.at_corner(values, offset, corner); };
  return interpolate(at(0), at(1), at(2), weights);
}

/// Where a pixel's ray meets an element, with the weights of the corners in `footprint`.
template <Real F>
struct PixelHit {
  F depth;
  FootprintOf<F> footprint;
};

/// The rasterizer snaps corners, and gives lines and points a width, so the ray may pass just outside. The
/// result is then held within the element.
template <Real F>
TL_INLINE PixelHit<F> meet(const TriangleOf<F>& element, Topology topology, const View& view,
                           const PixelRayOf<F>& ray) {
  using Vector = Vec3Of<F>;
  const Vector offset = ray.origin - element.v[0], edge1 = element.v[1] - element.v[0],
               edge2 = element.v[2] - element.v[0];
  const Vector depths(view.depth_of(element.v[0]), view.depth_of(element.v[1]), view.depth_of(element.v[2]));
  if (topology != Topology::triangles) {
    const Vector across = cross(edge1, ray.direction);
    const F along = saturate(dot(cross(offset, ray.direction), across) / length_squared(across));
    return {lerp(depths.x, depths.y, along), {{along, F(0.0f)}, Vec2(0), Vec2(0)}};
  }
  // The plane gives the depth, since on a vast floor the weights are too coarse for that.
  const Vector normal = element.normal();
  const F facing = -dot(normal, ray.direction);
  const F depth = clamp_to(dot(normal, offset) / facing, smallest(depths), largest(depths));

  // Lines along the ray meet the plane at weights that are linear in where the lines are. Möller and Trumbore
  // 1997, "Fast, Minimum Storage Ray/Triangle Intersection".
  const F scale = select(facing != 0, 1 / facing, 0.0f);
  const Vector to_u = cross(ray.direction, edge2) * scale, to_v = cross(edge1, ray.direction) * scale;
  const auto weights = [&](Vector aside) { return Vec2Of<F>(dot(to_u, aside), dot(to_v, aside)); };
  const Vec2Of<F> exact = weights(offset + ray.direction * depth), size = view.pixel_size(depth);
  const F u = saturate(exact.x);
  return {
      depth,
      {{u, clamp_to(exact.y, 0.0f, 1 - u)}, weights(view.axes.x) * size.x, weights(view.axes.y) * size.y}};
}

/// From a footprint on an element to one in a set of its UVs.
template <Real F>
TL_INLINE FootprintOf<F> in_uvs(const SceneView& scene, const ElementOf<F>& element, u32 uv_offset,
                                const FootprintOf<F>& on_element) {
  const auto corner = [&](int i) { return element.at_corner(scene.uvs, uv_offset, i); };
  const Vec2Of<F> first = corner(0), edge1 = corner(1) - first, edge2 = corner(2) - first;
  const auto change = [&](Vec2Of<F> weights) { return edge1 * weights.x + edge2 * weights.y; };
  return {first + change(on_element.at), change(on_element.per_x), change(on_element.per_y)};
}

/// From a footprint on an element to one in a slot's texture.
template <Real F>
TL_INLINE FootprintOf<F> in_texture(const SceneView& scene, const ElementOf<F>& element,
                                    const TextureSlot& slot, const FootprintOf<F>& on_element) {
  const PrimitiveLayout& primitive = element.primitive(scene);
  if (!primitive.has_uvs[slot.uv_set]) return {slot.offset, Vec2(0), Vec2(0)};
  const FootprintOf<F> uv = in_uvs(scene, element, primitive.uv_offsets[slot.uv_set], on_element);
  const auto turned = [&](Vec2Of<F> v) { return slot.u_axis * v.x + slot.v_axis * v.y; };
  return {slot.offset + turned(uv.at), turned(uv.per_x), turned(uv.per_y)};
}

/// The alpha of an element's material, as a function of the weights of its second and third corners.
template <Real F>
struct AlphaRamp {
  Vec3Of<F> factors;  // at the corners
  FootprintOf<F> uv;  // at the first corner, and towards the others
  u32 texture;

  static TL_INLINE AlphaRamp of(const SceneView& scene, const ElementOf<F>& element) {
    const PrimitiveLayout& primitive = element.primitive(scene);
    const Material& material = scene.materials[primitive.material];
    const auto factor = [&](int i) {
      return material.base_color.w *
             (primitive.has_colors ? element.at_corner(scene.colors, primitive.color_offset, i).w : F(1.0f));
    };
    const TextureSlot& slot = load_constant(&material.base_color_texture);
    return {{factor(0), factor(1), factor(2)},
            in_texture(scene, element, slot, {Vec2(0, 0), Vec2(1, 0), Vec2(0, 1)}),
            slot.texture};
  }

  template <Real G>
  TL_INLINE G at(const TextureView& textures, Vec2Of<G> weights) const {
    const G factor = interpolate(G(factors.x), G(factors.y), G(factors.z), weights);
    return texture == kNone
               ? factor
               : factor * textures.alpha(texture, uv.at + uv.per_x * weights.x + uv.per_y * weights.y);
  }
};

/// The share of light that the element stops at a point: 1 if opaque, 0 or 1 under a mask.
template <Real F>
TL_INLINE F opacity_at(const SceneView& scene, const ElementOf<F>& element, Vec2Of<F> weights) {
  const Material& material = scene.materials[element.primitive(scene).material];
  if (material.alpha_mode == AlphaMode::opaque) return 1;
  const F alpha = AlphaRamp<F>::of(scene, element).at(scene.textures, weights);
  return material.alpha_mode == AlphaMode::mask ? select(alpha >= material.alpha_cutoff, 1.0f, 0.0f)
                                                : saturate(alpha);
}

}  // namespace twinlight
