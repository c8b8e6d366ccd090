// From a place on an element to everything that shading needs there. Every mode comes through here.
#pragma once

#include "shading/element.h"
#include "shading/thin_film.h"

namespace twinlight {

/// In world space. All normals are of unit length, and turned to the side that is being looked at.
template <Real F>
struct SurfaceOf {
  const Material* material;
  Vec3Of<F> geometric_normal;
  Vec3Of<F> smooth_normal;  // before the normal map
  Vec3Of<F> normal;
  MaskOf<F> is_front;
  bool is_unlit, is_layered;

  Vec3Of<F> base_color, emission;
  Vec3Of<F> reflectance;  // of the dielectric, head-on
  F specular, metallic, roughness;
  F occlusion;  // baked into a texture: only for modes that cannot find it themselves

  // Zero unless it is layered.
  F transmission = 0;
  F thickness = 0;  // in the world: only for rays that are not followed through a solid
  F clearcoat = 0, clearcoat_roughness = 0, sheen_roughness = 0;
  Vec3Of<F> clearcoat_normal = Vec3(0), sheen_color = Vec3(0);
  F translucency = 0, anisotropy = 0;
  Vec3Of<F> translucency_color = Vec3(0), rough_direction = Vec3(0);
  Vec3Of<F> metal_reflectance = Vec3(0);  // in place of the base colour, if it is iridescent
  bool is_anisotropic = false, is_iridescent = false;
  float ior_shift = 0;  // for a path that carries one colour through dispersive glass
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
      // A normal that leans further was averaged over a sharp edge, where no smooth surface is meant.
      const F cosine = dot(normal, side_normal);
      return select(abs_of(cosine) > 0.8f, max_of(dot(triangle.v[i] - position, normal) * cosine, 0.0f),
                    0.0f);
    };
    return interpolate(below_tangent_plane(0), below_tangent_plane(1), below_tangent_plane(2), footprint_.at);
  }

  /// `to_viewer` is of unit length. Without `kLayers`, the material must not be layered.
  template <bool kLayers>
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
    surface.base_color = tint * base;
    surface.specular = m.specular;
    surface.reflectance = head_on_reflectance(m.ior) * m.specular_color;
    surface.is_layered = kLayers && primitive_.is_layered;
    if (surface.is_layered) add_layers(triangle, normals.smooth, surface);
    surface.reflectance = min_of(surface.reflectance, Vector(1.0f));
    if (surface.is_layered && m.iridescence > 0) add_film(to_viewer, surface);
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

  TL_INLINE void add_layers(const TriangleOf<F>& triangle, Vector smooth, SurfaceOf<F>& surface) const {
    const Material& m = material_;
    surface.specular *= texel(m.specular_texture).x;
    surface.reflectance *= texel(m.specular_color_texture);
    surface.transmission = m.transmission * texel(m.transmission_texture).x;
    surface.thickness = m.thickness * object_.stretch * texel(m.thickness_texture).y;
    surface.sheen_color = m.sheen_color * texel(m.sheen_color_texture);
    surface.sheen_roughness = saturate(m.sheen_roughness * texel(m.sheen_roughness_texture).x);
    surface.clearcoat = m.clearcoat * texel(m.clearcoat_texture).x;
    surface.clearcoat_roughness = saturate(m.clearcoat_roughness * texel(m.clearcoat_roughness_texture).y);
    surface.clearcoat_normal = mapped_normal(triangle, smooth, m.clearcoat_normal_texture,
                                             m.clearcoat_normal_scale, texel(m.clearcoat_normal_texture)) *
                               select(surface.is_front, 1.0f, -1.0f);
    if (m.translucency > 0) {
      surface.translucency = m.translucency * texel(m.translucency_texture).x;
      surface.translucency_color = m.translucency_color * texel(m.translucency_color_texture);
    }
    if (m.anisotropy > 0) add_grain(triangle, smooth, surface);
  }

  TL_INLINE void add_grain(const TriangleOf<F>& triangle, Vector smooth, SurfaceOf<F>& surface) const {
    const Material& m = material_;
    const Vector given = texel(m.anisotropy_texture);
    const Vec2Of<F> level =
        m.anisotropy_texture.texture == kNone ? Vec2Of<F>(Vec2(1, 0)) : Vec2Of<F>(given) * 2.0f - 1.0f;
    const Vec2 turn = m.anisotropy_turn;
    surface.rough_direction =
        along_tangents(triangle, smooth, m.tangent_slot(), turn * level.x + Vec2(-turn.y, turn.x) * level.y);
    surface.anisotropy = m.anisotropy * given.z;
    surface.is_anisotropic = true;
  }

  TL_INLINE void add_film(Vector to_viewer, SurfaceOf<F>& surface) const {
    const Material& m = material_;
    const F cover = m.iridescence * texel(m.iridescence_texture).x;
    const Vector film(saturate(dot(surface.normal, to_viewer)), F(m.film_ior),
                      lerp(F(m.thinnest_film), F(m.thickest_film), texel(m.film_thickness_texture).y));
    const auto covered = [&](Vector base, MaskOf<F> matters) {
      const auto under = [](Vec3 own_base, Vec3 own_film) { return under_thin_film(own_base, own_film); };
      return lerp(base, in_each_lane(matters && cover > 0, under, base, film), cover);
    };
    surface.metal_reflectance = covered(surface.base_color, surface.metallic > 0);
    // The specular factor weakens the base, but not the film.
    const Vector dielectric = covered(surface.reflectance * surface.specular, surface.metallic < 1);
    surface.specular = lerp(surface.specular, F(1.0f), cover);
    surface.reflectance = dielectric * (1 / max_of(surface.specular, 1e-6f));
    surface.is_iridescent = true;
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
    const Vector mapped =
        mapped_normal(triangle, normals.smooth, material_.normal_texture, material_.normal_scale, bump);
    const F side = sign_of(dot(normals.front, to_viewer));
    surface.is_front = side > 0;
    surface.geometric_normal = normals.front * side;
    surface.smooth_normal = normals.smooth * side;
    surface.normal = mapped * side;
  }

  TL_INLINE Vector mapped_normal(const TriangleOf<F>& triangle, Vector smooth, const TextureSlot& slot,
                                 const float& scale, Vector color) const {
    if (slot.texture == kNone) return smooth;
    const Vector bump = color * 2.0f - 1.0f;
    return or_else(unit(along_tangents(triangle, smooth, slot, Vec2Of<F>(bump)) * scale + smooth * bump.z),
                   smooth);
  }

  /// glTF 2.0, section 3.9.3: y points up the picture, which is towards smaller v.
  TL_INLINE Vector along_tangents(const TriangleOf<F>& triangle, Vector smooth, const TextureSlot& slot,
                                  Vec2Of<F> step) const {
    Vector tangent;
    F handedness = object_.is_mirrored ? -1.0f : 1.0f;
    if (primitive_.has_tangents) {
      const Vec4Of<F> given =
          interpolate(scene_.tangents, primitive_.tangent_offset, element_, footprint_.at);
      tangent = load_constant(&object_.to_world).vector(Vector(given));
      handedness *= sign_of(given.w);
    } else {
      const FootprintOf<F> edges = in_texture(scene_, element_, slot, {Vec2(0, 0), Vec2(1, 0), Vec2(0, 1)});
      const F turn = sign_of(cross(edges.per_x, edges.per_y));
      tangent = ((triangle.v[1] - triangle.v[0]) * edges.per_y.y -
                 (triangle.v[2] - triangle.v[0]) * edges.per_x.y) *
                turn;
      handedness *= -turn;
    }
    tangent = unit(tangent - smooth * dot(smooth, tangent));
    return tangent * step.x + cross(smooth, tangent) * (step.y * handedness);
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
