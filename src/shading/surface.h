// From a place on an element to everything that shading needs there. Every mode comes through here.
#pragma once

#include "shading/element.h"

namespace twinlight {

/// In world space. All normals are of unit length, and turned to the side that is being looked at.
struct Surface {
  const Material* material;
  Vec3 geometric_normal;
  Vec3 smooth_normal;  // before the normal map
  Vec3 normal;
  bool is_front;
  bool is_unlit;

  Vec3 base_color, emission;
  float metallic, roughness, transmission;
  float occlusion;  // baked into a texture: only for modes that cannot find it themselves
};

/// Reads the attributes and textures of one place. Sampler is one of those in texture.h, or like them.
template <class Sampler>
struct SurfacePoint {
  const SceneView& scene;
  const Sampler& sampler;
  const Element& element;
  Footprint footprint;  // of the weights of the second and third corners

  TL_INLINE const PrimitiveLayout& primitive() const { return element.primitive(scene); }
  TL_INLINE const Material& material() const { return scene.materials[primitive().material]; }

  /// White where the slot is empty.
  TL_INLINE Vec4 texel(const TextureSlot& slot) const {
    if (slot.texture == kNone) return Vec4(1);
    return sampler.sample(slot.texture, in_texture(scene, element, load_constant(&slot), footprint));
  }

  TL_INLINE Vec3 base_color() const {
    Vec3 color = Vec3(material().base_color) * Vec3(texel(material().base_color_texture));
    if (primitive().has_colors)
      color *= Vec3(interpolate(scene.colors, primitive().color_offset, element.corners, footprint.at));
    return color;
  }

  TL_INLINE Vec3 emission() const { return material().emission * Vec3(texel(material().emission_texture)); }

  /// Fills in the normals. `to_viewer` is of unit length.
  TL_INLINE void orient(const Triangle& triangle, Vec3 to_viewer, Surface& surface) const {
    const PlacedObject& object = scene.objects[element.object];
    Vec3 front = unit_at_any_scale(triangle.normal()) * (object.is_mirrored ? -1.0f : 1.0f);
    const bool has_area = length_squared(front) > 0.5f && primitive().topology == Topology::triangles;
    if (!has_area) front = to_viewer;

    Vec3 smooth = front;
    if (primitive().has_normals) {
      const auto at = [&](int i) {
        return scene.normals[element.corners.vertices[i] + primitive().normal_offset];
      };
      const Vec3 given = unit(object.normal_to_world(interpolate(at(0), at(1), at(2), footprint.at)));
      // Files have zero normals, and normals that contradict the winding.
      if (length_squared(given) > 0.5f) smooth = dot(given, front) < 0 ? -given : given;
    }
    const Vec3 mapped = material().normal_texture.texture == kNone ? smooth : mapped_normal(triangle, smooth);

    surface.is_front = dot(front, to_viewer) >= 0;
    const float side = surface.is_front ? 1 : -1;
    surface.geometric_normal = front * side, surface.smooth_normal = smooth * side,
    surface.normal = mapped * side;
  }

  /// How far the smooth surface that the corners' normals suggest lies above the triangle, on the side of
  /// `side_normal`. Shadows that start from there have no faceted terminator. Hanika 2021, "Hacking the
  /// Shadow Terminator".
  TL_INLINE float bulge(const Triangle& triangle, Vec3 side_normal) const {
    if (!primitive().has_normals) return 0;
    const Vec3 position = interpolate(triangle.v[0], triangle.v[1], triangle.v[2], footprint.at);
    const auto below_tangent_plane = [&](int i) {
      const Vec3 given = scene.normals[element.corners.vertices[i] + primitive().normal_offset];
      const Vec3 normal = unit(scene.objects[element.object].normal_to_world(given));
      return max_of(dot(triangle.v[i] - position, normal) * dot(normal, side_normal), 0.0f);
    };
    return interpolate(below_tangent_plane(0), below_tangent_plane(1), below_tangent_plane(2), footprint.at);
  }

  /// glTF 2.0, section 3.9.3: green points up the picture, which is towards smaller v.
  TL_INLINE Vec3 mapped_normal(const Triangle& triangle, Vec3 smooth) const {
    const PlacedObject& object = scene.objects[element.object];
    Vec3 tangent;
    float handedness = 0;
    if (primitive().has_tangents) {
      const Vec4 given =
          interpolate(scene.tangents, primitive().tangent_offset, element.corners, footprint.at);
      tangent = load_constant(&object.to_world).vector(Vec3(given));
      handedness = (given.w < 0) != bool(object.is_mirrored) ? -1 : 1;
    } else {
      const Footprint edges = in_texture(scene, element, material().normal_texture, {{0, 0}, {1, 0}, {0, 1}});
      const bool uvs_turn_left = cross(edges.per_x, edges.per_y) > 0;
      tangent =
          (triangle.v[1] - triangle.v[0]) * edges.per_y.y - (triangle.v[2] - triangle.v[0]) * edges.per_x.y;
      if (!uvs_turn_left) tangent = -tangent;
      handedness = uvs_turn_left != bool(object.is_mirrored) ? -1 : 1;
    }
    tangent = unit(tangent - smooth * dot(smooth, tangent));
    const Vec3 bump = Vec3(texel(material().normal_texture)) * 2.0f - 1.0f;
    const Vec3 aside = tangent * bump.x + cross(smooth, tangent) * (bump.y * handedness);
    const Vec3 mapped = unit(aside * material().normal_scale + smooth * bump.z);
    return length_squared(mapped) > 0.5f ? mapped : smooth;
  }

  TL_INLINE Surface surface(const Triangle& triangle, Vec3 to_viewer) const {
    const Material& m = material();
    Surface surface;
    surface.material = &m;
    orient(triangle, to_viewer, surface);
    surface.is_unlit = m.unlit || (primitive().topology != Topology::triangles && !primitive().has_normals);
    surface.base_color = base_color();
    surface.emission = emission();
    const Vec4 packed = texel(m.metallic_roughness_texture);
    surface.roughness = saturate(m.roughness * packed.y);
    surface.metallic = saturate(m.metallic * packed.z);
    surface.occlusion = lerp(1.0f, texel(m.occlusion_texture).x, m.occlusion_strength);
    surface.transmission = m.transmission * texel(m.transmission_texture).x;
    return surface;
  }
};

}  // namespace twinlight
