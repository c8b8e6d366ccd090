// The glTF material, as plain data that kernels read too.
#pragma once

#include "core/math.h"

namespace twinlight {

enum class AlphaMode : u8 { opaque, mask, blend };

/// A material's use of a texture.
struct alignas(16) TextureSlot {
  u32 texture = kNone;
  u32 uv_set = 0;  // 0 or 1
  /// The texture is read at offset + u * u_axis + v * v_axis.
  Vec2 offset = {0, 0}, u_axis = {1, 0}, v_axis = {0, 1};
};

/// Colours are linear. A texture multiplies the factor of the same name.
struct alignas(16) Material {
  Vec4 base_color = {1, 1, 1, 1};
  Vec3 emission = {0, 0, 0};  // radiance, with its strength multiplied in
  float metallic = 1;
  Vec3 specular_color = {1, 1, 1};
  float specular = 1;
  float roughness = 1;
  float ior = 1.5f;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float transmission = 0;
  float alpha_cutoff = 0.5f;
  AlphaMode alpha_mode = AlphaMode::opaque;
  bool double_sided = false;
  bool unlit = false;
  u32 glass_table = 0;  // DeviceScene's to set

  Vec3 absorption = {0, 0, 0};  // inside a volume, per unit of distance in the world
  float thickness = 0;          // in the mesh's units; above 0, glass is a solid and not a thin wall
  Vec3 sheen_color = {0, 0, 0};
  float sheen_roughness = 0;
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  float dispersion = 0;  // 20 over the Abbe number

  Vec3 translucency_color = {1, 1, 1};
  float translucency = 0;  // the share of the diffuse light that goes on to the other side
  float iridescence = 0;
  float film_ior = 1.3f;
  float thinnest_film = 100, thickest_film = 400;  // in nanometres
  Vec2 anisotropy_turn = {1, 0};                   // a cosine and a sine, from the tangent
  float anisotropy = 0;

  TextureSlot base_color_texture;          // with linear alpha
  TextureSlot metallic_roughness_texture;  // roughness in green, metallic in blue
  TextureSlot normal_texture;
  TextureSlot occlusion_texture;  // red
  TextureSlot emission_texture;
  TextureSlot specular_texture;
  TextureSlot specular_color_texture;
  TextureSlot transmission_texture;  // red
  TextureSlot thickness_texture;     // green
  TextureSlot sheen_color_texture;
  TextureSlot sheen_roughness_texture;
  TextureSlot clearcoat_texture;            // red
  TextureSlot clearcoat_roughness_texture;  // green
  TextureSlot clearcoat_normal_texture;
  TextureSlot translucency_texture;
  TextureSlot translucency_color_texture;
  TextureSlot iridescence_texture;     // red
  TextureSlot film_thickness_texture;  // green, from the thinnest to the thickest
  TextureSlot anisotropy_texture;      // a direction in red and green, and the strength in blue

  TL_INLINE bool is_glass() const { return transmission > 0 && !unlit; }
  TL_INLINE bool glows() const { return largest(emission) > 0 && !unlit; }
  TL_INLINE bool has_volume() const { return thickness > 0; }
  TL_INLINE bool is_thin_glass() const { return is_glass() && !has_volume(); }
  TL_INLINE bool has_sheen() const { return largest(sheen_color) > 0; }
  /// The slot whose UVs say where tangents point, if a mesh has none.
  TL_INLINE const TextureSlot& tangent_slot() const {
    if (normal_texture.texture != kNone) return normal_texture;
    return clearcoat_normal_texture.texture != kNone ? clearcoat_normal_texture : anisotropy_texture;
  }
  /// Whether it needs more than the one layer and five textures of core glTF. Scenes where none does get
  /// leaner kernels.
  TL_INLINE bool is_layered() const {
    return is_glass() || has_sheen() || clearcoat > 0 || specular_texture.texture != kNone ||
           specular_color_texture.texture != kNone || translucency > 0 || iridescence > 0 || anisotropy > 0;
  }
};

/// What a slot takes from its texture.
enum class TexelUse : u8 { srgb, linear, alpha };

/// Calls visit(slot, use) on every slot, used or not. M is Material or const Material.
template <class M, class Visit>
void for_each_slot(M& m, Visit visit) {
  for (auto* slot : {&m.base_color_texture, &m.emission_texture, &m.specular_color_texture,
                     &m.sheen_color_texture, &m.translucency_color_texture})
    visit(*slot, TexelUse::srgb);
  for (auto* slot : {&m.metallic_roughness_texture, &m.normal_texture, &m.occlusion_texture,
                     &m.transmission_texture, &m.thickness_texture, &m.clearcoat_texture,
                     &m.clearcoat_roughness_texture, &m.clearcoat_normal_texture, &m.iridescence_texture,
                     &m.film_thickness_texture, &m.anisotropy_texture})
    visit(*slot, TexelUse::linear);
  for (auto* slot : {&m.specular_texture, &m.sheen_roughness_texture, &m.translucency_texture})
    visit(*slot, TexelUse::alpha);
}

}  // namespace twinlight
