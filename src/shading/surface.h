// From a place on an element to everything that shading needs there. Every mode comes through here.
#pragma once

#include "shading/element.h"

namespace twinlight {

/// In world space. All normals are of unit length, and turned to the side that is being looked at.
template <Real F>
struct SurfaceOf {
  const Material* material;
  Vec3Of<F> geometric_normal;
  Vec3Of<F> smooth_normal;  // before the normal map
  Vec3Of<F> normal;
  MaskOf<F> is_front;
  bool is_unlit;

  Vec3Of<F> base_color, emission;
  F metallic, roughness, transmission;
  F occlusion;  // baked into a texture: only for modes that cannot find it themselves
};
using Surface = SurfaceOf<float>;

/// Reads the attributes and textures of one place. Sampler is like SoftwareSampler.
template <class Sampler, Real F = float>
class SurfacePoint {
 public:
  using Vector = Vec3Of<F>;

  /// The footprint is of the weights of the second and third corners.
  TL_INLINE SurfacePoint(const SceneView& scene, const Sampler& sampler, const ElementOf<F>& element,
                         const FootprintOf<F>& footprint)
      : scene_(scene),
        sampler_(sampler),
        element_(element),
        footprint_(footprint),
        primitive_(load_constant(&element.primitive(scene))),
        material_(scene.materials[primitive_.material]),
        object_(scene.objects[element.object]),
        plain_uvs_(primitive_.has_plain_uvs ? in_uvs(scene, element, primitive_.uv_offsets[0], footprint)
                                            : footprint) {}

  TL_INLINE Vector emission() const { return material_.emission * texel(material_.emission_texture); }

  /// Fills in the normals. `to_viewer` is of unit length.
  TL_INLINE void orient(const TriangleOf<F>& triangle, Vector to_viewer, SurfaceOf<F>& surface) const {
    const Vector bump = texel(material_.normal_texture) * 2.0f - 1.0f;
    const PlacedObject& object = load_constant(&object_);
    Vector front = to_viewer;
    if (primitive_.topology == Topology::triangles)
      front = or_else(unit_at_any_scale(triangle.normal()) * (object.is_mirrored ? -1.0f : 1.0f), to_viewer);

    Vector smooth = front;
    if (primitive_.has_normals) {
      const Vector given = unit(object.normal_to_world(
          interpolate(scene_.normals, primitive_.normal_offset, element_, footprint_.at)));
      // Files have zero normals, and normals that contradict the winding.
      smooth = or_else(given * sign_of(dot(given, front)), front);
    }
    const Vector mapped =
        material_.normal_texture.texture == kNone ? smooth : mapped_normal(triangle, smooth, bump);

    const F side = sign_of(dot(front, to_viewer));
    surface.is_front = side > 0;
    surface.geometric_normal = front * side, surface.smooth_normal = smooth * side,
    surface.normal = mapped * side;
  }

  /// How far the smooth surface that the corners' normals suggest lies above the triangle, on the side of
  /// `side_normal`. Shadows that start from there have no faceted terminator. Hanika 2021, "Hacking the
  /// Shadow Terminator".
  TL_INLINE F bulge(const TriangleOf<F>& triangle, Vector side_normal) const {
    if (!primitive_.has_normals) return 0;
    const Vector position = interpolate(triangle.v[0], triangle.v[1], triangle.v[2], footprint_.at);
    const auto below_tangent_plane = [&](int i) {
      const Vector normal =
          unit(object_.normal_to_world(element_.at_corner(scene_.normals, primitive_.normal_offset, i)));
      return max_of(dot(triangle.v[i] - position, normal) * dot(normal, side_normal), 0.0f);
    };
    return interpolate(below_tangent_plane(0), below_tangent_plane(1), below_tangent_plane(2), footprint_.at);
  }

  TL_INLINE SurfaceOf<F> surface(const TriangleOf<F>& triangle, Vector to_viewer) const {
    // The common textures come first and together, so that a GPU waits for them once.
    const Vector base = texel(material_.base_color_texture),
                 packed = texel(material_.metallic_roughness_texture);
    SurfaceOf<F> surface;
    surface.material = &material_;
    orient(triangle, to_viewer, surface);

    const Material& m = load_constant(&material_);
    surface.is_unlit = m.unlit || (primitive_.topology != Topology::triangles && !primitive_.has_normals);
    surface.base_color = Vec3(m.base_color) * base;
    if (primitive_.has_colors)
      surface.base_color *=
          Vector(interpolate(scene_.colors, primitive_.color_offset, element_, footprint_.at));
    surface.emission = m.emission * texel(material_.emission_texture);
    surface.roughness = saturate(m.roughness * packed.y);
    surface.metallic = saturate(m.metallic * packed.z);
    surface.occlusion = lerp(F(1.0f), texel(material_.occlusion_texture).x, m.occlusion_strength);
    surface.transmission = m.transmission * texel(material_.transmission_texture).x;
    return surface;
  }

 private:
  /// White where the slot is empty.
  TL_INLINE Vector texel(const TextureSlot& slot) const {
    if (slot.texture == kNone) return Vec3(1);
    return sampler_.sample(slot.texture,
                           primitive_.has_plain_uvs
                               ? plain_uvs_
                               : in_texture(scene_, element_, load_constant(&slot), footprint_));
  }

  /// glTF 2.0, section 3.9.3: green points up the picture, which is towards smaller v.
  TL_INLINE Vector mapped_normal(const TriangleOf<F>& triangle, Vector smooth, Vector bump) const {
    Vector tangent;
    F handedness = object_.is_mirrored ? -1.0f : 1.0f;
    if (primitive_.has_tangents) {
      const Vec4Of<F> given =
          interpolate(scene_.tangents, primitive_.tangent_offset, element_, footprint_.at);
      tangent = load_constant(&object_.to_world).vector(Vector(given));
      handedness *= sign_of(given.w);
    } else {
      const FootprintOf<F> edges =
          in_texture(scene_, element_, material_.normal_texture, {Vec2(0, 0), Vec2(1, 0), Vec2(0, 1)});
      const F turn = sign_of(cross(edges.per_x, edges.per_y));
      tangent = ((triangle.v[1] - triangle.v[0]) * edges.per_y.y -
                 (triangle.v[2] - triangle.v[0]) * edges.per_x.y) *
                turn;
      handedness *= -turn;
    }
    tangent = unit(tangent - smooth * dot(smooth, tangent));
    const Vector aside = tangent * bump.x + cross(smooth, tangent) * (bump.y * handedness);
    return or_else(unit(aside * material_.normal_scale + smooth * bump.z), smooth);
  }

  static TL_INLINE F sign_of(F x) { return select(x < 0, -1.0f, 1.0f); }
  /// `direction`, unless unit() had nothing to work with.
  static TL_INLINE Vector or_else(Vector direction, Vector fallback) {
    return select(length_squared(direction) > 0.5f, direction, fallback);
  }

  const SceneView& scene_;
  const Sampler& sampler_;
  const ElementOf<F>& element_;
  FootprintOf<F> footprint_;
  PrimitiveLayout primitive_;
  const Material& material_;
  const PlacedObject& object_;
  FootprintOf<F> plain_uvs_;  // if the primitive has them
};

}  // namespace twinlight
