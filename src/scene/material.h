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
  bool has_volume = false;  // glass is solid, not a thin wall

  TextureSlot base_color_texture;          // sRGB, with linear alpha
  TextureSlot metallic_roughness_texture;  // roughness in green, metallic in blue
  TextureSlot normal_texture;
  TextureSlot occlusion_texture;     // red
  TextureSlot emission_texture;      // sRGB
  TextureSlot transmission_texture;  // red
};

/// Calls visit(slot, is_srgb) on every slot, used or not. M is Material or const Material.
template <class M, class Visit>
void for_each_slot(M& material, Visit visit) {
  visit(material.base_color_texture, true);
  visit(material.metallic_roughness_texture, false);
  visit(material.normal_texture, false);
  visit(material.occlusion_texture, false);
  visit(material.emission_texture, true);
  visit(material.transmission_texture, false);
}

}  // namespace twinlight
