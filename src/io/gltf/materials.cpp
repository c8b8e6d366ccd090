#include "io/gltf/materials.h"

#include <glm/exponential.hpp>
#include <map>
#include <utility>

#include "core/color.h"
#include "io/limits.h"

namespace twinlight::gltf {
namespace {

TextureSlot read_slot(const Document& document, Json json) {
  if (!json) return {};
  const Json transform = json.extension("KHR_texture_transform");
  const Vec2 scale = transform["scale"].numbers_or(Vec2(1));
  const double angle = transform["rotation"].number_or(0.0);
  // Anticlockwise on a picture whose v runs down.
  return {.texture = json["index"].index_into(document["textures"]),
          .uv_set = u32(transform["texCoord"].integer_or(json["texCoord"].integer_or(0))),
          .offset = transform["offset"].numbers_or(Vec2(0)),
          .u_axis = Vec2(std::cos(angle), -std::sin(angle)) * scale.x,
          .v_axis = Vec2(std::sin(angle), std::cos(angle)) * scale.y};
}

AlphaMode read_alpha_mode(Json json) {
  const std::string_view name = json.text_or("OPAQUE");
  if (name == "OPAQUE") return AlphaMode::opaque;
  if (name == "MASK") return AlphaMode::mask;
  if (name == "BLEND") return AlphaMode::blend;
  json.fail("must be OPAQUE, MASK or BLEND");
}

// A dielectric that reflects the specular colour head-on. Its roughness still needs bake_glossiness().
void read_specular_glossiness(const Document& document, Json json, Material& material) {
  constexpr float kReflectanceOfDefaultIor = 0.04f;
  material.base_color = json["diffuseFactor"].numbers_or(Vec4(1));
  material.base_color_texture = read_slot(document, json["diffuseTexture"]);
  material.metallic = 0;
  material.ior = Material().ior;
  material.metallic_roughness_texture = {};
  material.roughness = 1 - json["glossinessFactor"].number_or(1.0f);
  material.specular_color = json["specularFactor"].numbers_or(Vec3(1)) / kReflectanceOfDefaultIor;
  material.specular_color_texture = read_slot(document, json["specularGlossinessTexture"]);
}

Json specular_glossiness_of(Json material) {
  return material.extension("KHR_materials_pbrSpecularGlossiness");
}

void read_glass(const Document& document, Json json, Material& material) {
  const Json transmission = json.extension("KHR_materials_transmission");
  material.transmission = transmission["transmissionFactor"].number_or(0.0f);
  material.transmission_texture = read_slot(document, transmission["transmissionTexture"]);

  const Json volume = json.extension("KHR_materials_volume");
  material.thickness = volume["thicknessFactor"].number_or(0.0f);
  material.thickness_texture = read_slot(document, volume["thicknessTexture"]);
  // White light has this colour after that distance.
  const Vec3 color = max_of(volume["attenuationColor"].numbers_or(Vec3(1)), Vec3(1e-30f));
  material.absorption = -glm::log(color) / volume["attenuationDistance"].number_or(kInfinity);
  material.dispersion = json.extension("KHR_materials_dispersion")["dispersion"].number_or(0.0f);

  const Json diffuse = json.extension("KHR_materials_diffuse_transmission");
  material.translucency = diffuse["diffuseTransmissionFactor"].number_or(0.0f);
  material.translucency_texture = read_slot(document, diffuse["diffuseTransmissionTexture"]);
  material.translucency_color = diffuse["diffuseTransmissionColorFactor"].numbers_or(Vec3(1));
  material.translucency_color_texture = read_slot(document, diffuse["diffuseTransmissionColorTexture"]);
}

void read_finish(const Document& document, Json json, Material& material) {
  const Json film = json.extension("KHR_materials_iridescence");
  material.iridescence = film["iridescenceFactor"].number_or(0.0f);
  material.iridescence_texture = read_slot(document, film["iridescenceTexture"]);
  material.film_ior = film["iridescenceIor"].number_or(material.film_ior);
  material.thinnest_film = film["iridescenceThicknessMinimum"].number_or(material.thinnest_film);
  material.thickest_film = film["iridescenceThicknessMaximum"].number_or(material.thickest_film);
  material.film_thickness_texture = read_slot(document, film["iridescenceThicknessTexture"]);

  const Json grain = json.extension("KHR_materials_anisotropy");
  const double angle = grain["anisotropyRotation"].number_or(0.0);
  material.anisotropy = grain["anisotropyStrength"].number_or(0.0f);
  material.anisotropy_turn = {std::cos(angle), std::sin(angle)};
  material.anisotropy_texture = read_slot(document, grain["anisotropyTexture"]);
}

void read_coats(const Document& document, Json json, Material& material) {
  const Json sheen = json.extension("KHR_materials_sheen");
  material.sheen_color = sheen["sheenColorFactor"].numbers_or(Vec3(0));
  material.sheen_color_texture = read_slot(document, sheen["sheenColorTexture"]);
  material.sheen_roughness = sheen["sheenRoughnessFactor"].number_or(0.0f);
  material.sheen_roughness_texture = read_slot(document, sheen["sheenRoughnessTexture"]);

  const Json coat = json.extension("KHR_materials_clearcoat");
  material.clearcoat = coat["clearcoatFactor"].number_or(0.0f);
  material.clearcoat_texture = read_slot(document, coat["clearcoatTexture"]);
  material.clearcoat_roughness = coat["clearcoatRoughnessFactor"].number_or(0.0f);
  material.clearcoat_roughness_texture = read_slot(document, coat["clearcoatRoughnessTexture"]);
  material.clearcoat_normal_texture = read_slot(document, coat["clearcoatNormalTexture"]);
  material.clearcoat_normal_scale = coat["clearcoatNormalTexture"]["scale"].number_or(1.0f);
}

void read_extensions(const Document& document, Json json, Material& material) {
  material.unlit = bool(json.extension("KHR_materials_unlit"));
  material.emission *= json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number_or(1.0f);
  material.ior = json.extension("KHR_materials_ior")["ior"].number_or(material.ior);
  if (material.ior == 0) material.ior = kInfinity;  // as the extension defines it

  const Json specular = json.extension("KHR_materials_specular");
  material.specular = specular["specularFactor"].number_or(1.0f);
  material.specular_color = specular["specularColorFactor"].numbers_or(Vec3(1));
  material.specular_texture = read_slot(document, specular["specularTexture"]);
  material.specular_color_texture = read_slot(document, specular["specularColorTexture"]);
  read_glass(document, json, material);
  read_coats(document, json, material);
  read_finish(document, json, material);
  if (const Json older = specular_glossiness_of(json)) read_specular_glossiness(document, older, material);
}

Material read_material(const Document& document, Json json) {
  Material material;
  const Json pbr = json["pbrMetallicRoughness"];
  material.base_color = pbr["baseColorFactor"].numbers_or(Vec4(1));
  material.base_color_texture = read_slot(document, pbr["baseColorTexture"]);
  material.metallic = pbr["metallicFactor"].number_or(1.0f);
  material.roughness = pbr["roughnessFactor"].number_or(1.0f);
  material.metallic_roughness_texture = read_slot(document, pbr["metallicRoughnessTexture"]);
  material.normal_texture = read_slot(document, json["normalTexture"]);
  material.normal_scale = json["normalTexture"]["scale"].number_or(1.0f);
  material.occlusion_texture = read_slot(document, json["occlusionTexture"]);
  material.occlusion_strength = json["occlusionTexture"]["strength"].number_or(1.0f);
  material.emission = json["emissiveFactor"].numbers_or(Vec3(0));
  material.emission_texture = read_slot(document, json["emissiveTexture"]);
  material.alpha_mode = read_alpha_mode(json["alphaMode"]);
  material.alpha_cutoff = json["alphaCutoff"].number_or(0.5f);
  material.double_sided = json["doubleSided"].is_true();
  read_extensions(document, json, material);
  // An unlit material's emission is only a fallback for other renderers.
  if (material.unlit) {
    material.emission = Vec3(0);
    material.emission_texture = {};
  }
  return material;
}

// Sets 0 and 1 keep their places. A higher one takes a place that the material leaves free.
UvSets assign_uv_sets(Material& material, bool& loses_texture) {
  UvSets sets = kFirstUvSets;
  bool is_taken[2] = {};
  for_each_slot(material, [&](const TextureSlot& slot, TexelUse /*use*/) {
    if (slot.texture != kNone && slot.uv_set < 2) is_taken[slot.uv_set] = true;
  });
  for_each_slot(material, [&](TextureSlot& slot, TexelUse /*use*/) {
    if (slot.uv_set < 2) return;
    for (u32 place = 0; place < 2; ++place)
      if (!is_taken[place] || sets[place] == slot.uv_set) {
        sets[place] = slot.uv_set;
        slot.uv_set = place;
        is_taken[place] = true;
        return;
      }
    loses_texture = true;
    slot = {};
  });
  return sets;
}

}  // namespace

std::vector<UvSets> read_materials(const Document& document, Scene& scene, const Warn& warn) {
  std::vector<UvSets> uv_sets;
  bool loses_texture = false;
  for (const Json json : document["materials"].items()) {
    scene.materials.push_back(read_material(document, json));
    scene.material_names.emplace_back(json["name"].text_or(""));
    uv_sets.push_back(assign_uv_sets(scene.materials.back(), loses_texture));
  }
  if (loses_texture) warn("materials are drawn without textures on a third UV set");
  return uv_sets;
}

void bake_glossiness(const Document& document, Scene& scene) {
  std::map<std::pair<u32, float>, u32> baked;  // by texture and glossiness
  std::vector<std::pair<u32, float>> jobs;
  double decoded = 0;
  for (size_t i = 0; i < scene.materials.size(); ++i) {
    Material& material = scene.materials[i];
    const TextureSlot& slot = material.specular_color_texture;
    if (slot.texture == kNone || !specular_glossiness_of(document["materials"].item(i))) continue;
    const float glossiness = 1 - saturate(std::exchange(material.roughness, 1));
    const auto [entry, is_new] =
        baked.try_emplace({slot.texture, glossiness}, scene.textures.size() + jobs.size());
    material.metallic_roughness_texture = slot;
    material.metallic_roughness_texture.texture = entry->second;
    if (!is_new) continue;
    jobs.push_back(entry->first);
    decoded += double(scene.images[scene.textures[slot.texture].image]->texels.size() * sizeof(u32));
  }
  // One copy of each picture is always in proportion.
  for (const auto& image : scene.images) decoded -= double(image->texels.size() * sizeof(u32));
  check_decoded_bytes(decoded, document.stored_bytes(), "maps of glossiness");
  for (const auto& [number, glossiness] : jobs) {
    Texture texture = scene.textures[number];
    Image image = *scene.images[texture.image];
    for (u32& texel : image.texels) texel = to_byte(1 - glossiness * float(texel >> 24) / 255) << 8;
    texture.image = scene.add_image(std::move(image));
    scene.textures.push_back(texture);
  }
}

}  // namespace twinlight::gltf
