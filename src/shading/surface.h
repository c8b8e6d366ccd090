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

  /// As in surface(), without reading the other textures.
  TL_INLINE Vector normal(const TriangleOf<F>& triangle, Vector to_viewer) const {
    SurfaceOf<F> surface;
    orient(triangle, to_viewer, unmapped_normals(triangle, to_viewer), texel(material_.normal_texture),
           surface);
    return surface.normal;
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

  /// `to_viewer` is of unit length.
  TL_INLINE SurfaceOf<F> surface(const TriangleOf<F>& triangle, Vector to_viewer) const {
    SurfaceOf<F> surface;
    surface.material = &material_;
    // A GPU waits for one texture before it asks for the next, so there is work to do between them.
    const Vector bump = texel(material_.normal_texture);
    const Normals normals = unmapped_normals(triangle, to_viewer);
    const Vector packed = texel(material_.metallic_roughness_texture);
    orient(triangle, to_viewer, normals, bump, surface);
    const Vector base = texel(material_.base_color_texture);

    const Material& m = load_constant(&material_);
    surface.is_unlit = m.unlit || (primitive_.topology != Topology::triangles && !primitive_.has_normals);
    Vector tint = Vec3(m.base_color);
    if (primitive_.has_colors)
      tint *= Vector(interpolate(scene_.colors, primitive_.color_offset, element_, footprint_.at));
    surface.emission = m.emission * texel(material_.emission_texture);
    surface.roughness = saturate(m.roughness * packed.y);
    surface.metallic = saturate(m.metallic * packed.z);
    surface.occlusion = lerp(F(1.0f), texel(material_.occlusion_texture).x, m.occlusion_strength);
    surface.transmission = m.transmission * texel(material_.transmission_texture).x;
    surface.base_color = tint * base;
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

  struct Normals {
    Vector front, smooth;
  };

  TL_INLINE Normals unmapped_normals(const TriangleOf<F>& triangle, Vector to_viewer) const {
    const PlacedObject& object = load_constant(&object_);
    Vector front = to_viewer;
    if (primitive_.topology == Topology::triangles)
      front = or_else(unit_at_any_scale(triangle.normal()) * (object.is_mirrored ? -1.0f : 1.0f), to_viewer);
    if (!primitive_.has_normals) return {front, front};
    const Vector given = unit(object.normal_to_world(
        interpolate(scene_.normals, primitive_.normal_offset, element_, footprint_.at)));
    // Files have zero normals, and normals that contradict the winding.
    return {front, or_else(given * sign_of(dot(given, front)), front)};
  }

  TL_INLINE void orient(const TriangleOf<F>& triangle, Vector to_viewer, const Normals& normals, Vector bump,
                        SurfaceOf<F>& surface) const {
    const bool is_mapped = material_.normal_texture.texture != kNone;
    const Vector mapped =
        is_mapped ? mapped_normal(triangle, normals.smooth, bump * 2.0f - 1.0f) : normals.smooth;
    const F side = sign_of(dot(normals.front, to_viewer));
    surface.is_front = side > 0;
    surface.geometric_normal = normals.front * side, surface.smooth_normal = normals.smooth * side,
    surface.normal = mapped * side;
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
