#include "gltf_builder.h"
#include "io/write_picture.h"

namespace twinlight::test {

TEST_CASE("material factors are read and clamped") {
  const Loaded scene = Gltf()
                           .with(R"({"materials": [{
      "pbrMetallicRoughness": {"baseColorFactor": [0.5, 2, -1, 0.25], "metallicFactor": 0, "roughnessFactor": 7},
      "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.75, "doubleSided": true,
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_ior": {"ior": 2},
                     "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
                     "KHR_materials_transmission": {"transmissionFactor": 0.125},
                     "KHR_materials_volume": {"thicknessFactor": 1}}},
      {"extensions": {"KHR_materials_unlit": {}, "KHR_materials_volume": {}}}]})")
                           .load();
  const Material& m = scene.materials[0];
  CHECK(m.base_color == Vec4(0.5f, 1, 0, 0.25f));
  CHECK(m.emission == Vec3(4, 2, 0));
  CHECK(m.specular_color == Vec3(2, 1, 0));
  CHECK(std::vector{m.metallic, m.roughness, m.alpha_cutoff, m.ior, m.specular, m.transmission} ==
        std::vector<float>{0, 1, 0.75f, 2, 0.5f, 0.125f});
  CHECK((m.alpha_mode == AlphaMode::mask && m.double_sided && m.has_volume() && !m.unlit));
  CHECK((scene.materials[1].unlit && !scene.materials[1].has_volume()));
  CHECK(scene.warnings.empty());
}

TEST_CASE("layers are read") {
  const Loaded scene = Gltf()
                           .with(R"({"materials": [{"extensions": {
      "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25},
      "KHR_materials_sheen": {"sheenColorFactor": [1, 0.5, 0], "sheenRoughnessFactor": 0.75},
      "KHR_materials_volume": {"thicknessFactor": 3, "attenuationDistance": 2, "attenuationColor": [1, 0.25, 0]}}},
      {"extensions": {"KHR_materials_volume": {"attenuationColor": [1, 0.25, 0]}}}]})")
                           .load();
  const Material& m = scene.materials[0];
  CHECK(std::vector{m.clearcoat, m.clearcoat_roughness, m.sheen_roughness, m.thickness} ==
        std::vector<float>{0.5f, 0.25f, 0.75f, 3});
  CHECK(m.sheen_color == Vec3(1, 0.5f, 0));
  CHECK(glm::distance(glm::exp(-m.absorption), Vec3(1, 0.5f, 0)) < 1e-6f);
  CHECK(scene.materials[1].absorption == Vec3(0));
  CHECK(scene.warnings.empty());
}

TEST_CASE("textures") {
  Gltf file;
  const u32 texels[] = {0xff0000ff, 0x8000ff00};
  const PictureFile picture = {file.scratch / "maps/é 100%.png", Encoding::srgb, {2, 1, 4, {}, texels}};
  write_pictures({&picture, 1});
  file.with(R"({"images": [{"uri": "unused.png"}, {"uri": "maps/%C3%A9%20100%25.png"}],
                "samplers": [{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}],
                "textures": [{"source": 0}, {"source": 1, "sampler": 0}, {"source": 1}],
                "materials": [{"emissiveTexture": {"index": 1}, "normalTexture": {"index": 2, "scale": 3}},
                              {"emissiveTexture": {"index": 0}}]})");
  file.primitive()["material"] = 0;

  SUBCASE("only those in use are decoded, each once, however the name is spelt") {
    for (const char* uri : {"maps/%C3%A9%20100%25.png", "maps\\é 100%.png"}) {
      file["/images/1/uri"] = uri;
      const Loaded scene = file.load();
      CHECK(scene.warnings.empty());
      REQUIRE(scene.images.size() == 1);
      CHECK(scene.images[0]->texels == std::vector{texels[0], texels[1]});
      const Texture& texture = scene.textures.at(scene.materials[0].emission_texture.texture);
      CHECK((texture.nearest && texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::mirror));
      CHECK(scene.materials[0].normal_scale == 3);
    }
  }
  SUBCASE("a transform turns u towards -v, and a high UV set takes a free place") {
    file["/materials/0/emissiveTexture/extensions/KHR_texture_transform"] = {
        {"offset", {1, 2}}, {"scale", {3, 4}}, {"rotation", kPi / 2}, {"texCoord", 3}};
    file.primitive()["attributes"]["TEXCOORD_3"] =
        file.add_accessor<float>({5, 6, 0, 0, 0, 0}, kFloat, "VEC2", 3);
    const Loaded scene = file.load();
    const TextureSlot& slot = scene.materials[0].emission_texture;
    CHECK(slot.offset == Vec2(1, 2));
    CHECK(is_near(slot.u_axis, {0, -3}));
    CHECK(is_near(slot.v_axis, {4, 0}));
    CHECK(scene.uvs.at(scene.meshes[0].primitives[0].first_uv[slot.uv_set]) == Vec2(5, 6));
  }
  SUBCASE("one that is missing or broken is a warning that names it") {
    file.scratch.write("cut.png", content_of(picture.path).substr(0, 50));
    for (const char* uri : {"absent.png", "cut.png", "maps"}) {
      file["/images/1/uri"] = uri;
      const Loaded scene = file.load();
      REQUIRE(scene.warnings.size() == 1);
      CHECK(scene.warnings[0].find(std::string("a.glb: /images/1: \"") + uri) != std::string::npos);
      CHECK(scene.materials[0].emission_texture.texture == kNone);
    }
  }
}

TEST_CASE("the extensions for films, grain and light that passes") {
  Gltf file;
  const Material m = file.with(R"({"materials": [{"extensions": {
      "KHR_materials_iridescence": {"iridescenceFactor": 0.5, "iridescenceIor": 2, "iridescenceThicknessMaximum": 300},
      "KHR_materials_anisotropy": {"anisotropyStrength": 0.25, "anisotropyRotation": 1.5707963},
      "KHR_materials_dispersion": {"dispersion": 3},
      "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.75, "diffuseTransmissionColorFactor": [1, 0, 0]}}}]})")
                         .load()
                         .materials.at(0);
  CHECK((m.iridescence == 0.5f && m.film_ior == 2 && m.thinnest_film == 100 && m.thickest_film == 300));
  CHECK((m.anisotropy == 0.25f && is_near(m.anisotropy_turn, {0, 1}) && m.dispersion == 3));
  CHECK((m.translucency == 0.75f && m.translucency_color == Vec3(1, 0, 0)));
}

TEST_CASE(
    "a picture's name may be another machine's, KTX2 has a fallback, and glossiness becomes roughness") {
  Gltf file;
  const u32 texel = 0x66000000;
  const PictureFile picture = {
      file.scratch / "maps/ä 1.png", Encoding::srgb, {1, 1, 4, ChannelType::uint8, &texel}};
  write_pictures({&picture, 1});
  file.with(R"({"extensionsRequired": ["KHR_texture_basisu"],
      "textures": [{"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}}], "images": [{}, {"uri": "a.ktx2"}],
      "materials": [{"extensions": {"KHR_materials_pbrSpecularGlossiness":
          {"glossinessFactor": 0.5, "specularGlossinessTexture": {"index": 0}}}}]})")
      .primitive()["material"] = 0;
  for (const char* uri :
       {"maps/%C3%A4%201.png", "MAPS\\ä 1.PNG", "file:///C:/art/maps/ä%201.png", "/home/x/maps/ä 1.png"}) {
    file["/images/0/uri"] = uri;
    const Loaded scene = file.load();
    const Material& material = scene.materials.at(0);
    CHECK(scene.warnings.empty());
    CHECK((material.roughness == 1 && material.specular_color_texture.texture == 0));
    CHECK(scene.images[scene.textures.at(material.metallic_roughness_texture.texture).image]->texels[0] ==
          204 << 8);
  }
}

}  // namespace twinlight::test
