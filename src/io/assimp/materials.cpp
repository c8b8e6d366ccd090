#include "io/assimp/parts.h"
#include "io/maps.h"
#include "io/mesh/plain_mesh.h"

namespace twinlight::assimp {
namespace {

// Of two for one kind, the later counts.
constexpr std::pair<aiTextureType, MapKind> kMapKinds[] = {
    {aiTextureType_DIFFUSE, MapKind::color},
    {aiTextureType_BASE_COLOR, MapKind::color},
    {aiTextureType_EMISSIVE, MapKind::emission},
    {aiTextureType_EMISSION_COLOR, MapKind::emission},
    {aiTextureType_DIFFUSE_ROUGHNESS, MapKind::roughness},
    {aiTextureType_METALNESS, MapKind::metallic},
    {aiTextureType_HEIGHT, MapKind::bump},
    {aiTextureType_NORMALS, MapKind::bump},
    {aiTextureType_NORMAL_CAMERA, MapKind::bump},
    {aiTextureType_OPACITY, MapKind::opacity}};

template <class T>
T property(const aiMaterial& material, const char* key, unsigned type, unsigned index, T otherwise) {
  T value = otherwise;
  return material.Get(key, type, index, value) == AI_SUCCESS ? value : otherwise;
}

Vec3 rgb_of(aiColor3D color) { return {color.r, color.g, color.b}; }

Material material_from(const aiMaterial& given) {
  Material material = kPlainMaterial;
  const aiColor3D diffuse = property(given, AI_MATKEY_COLOR_DIFFUSE, aiColor3D(material.base_color.x));
  material.base_color = Vec4(rgb_of(property(given, AI_MATKEY_BASE_COLOR, diffuse)), 1);
  material.emission = rgb_of(property(given, AI_MATKEY_COLOR_EMISSIVE, aiColor3D(0)));
  material.metallic = property(given, AI_MATKEY_METALLIC_FACTOR, 0.0f);
  material.roughness = property(given, AI_MATKEY_ROUGHNESS_FACTOR,
                                roughness_of_phong(property(given, AI_MATKEY_SHININESS, 250.0f)));
  set_opacity(material, property(given, AI_MATKEY_OPACITY, 1.0f));
  return material;
}

Wrap wrap_of(aiTextureMapMode mode) {
  return mode == aiTextureMapMode_Wrap     ? Wrap::repeat
         : mode == aiTextureMapMode_Mirror ? Wrap::mirror
                                           : Wrap::clamp;
}

Maps maps_from(const aiMaterial& given, const aiScene& file, const std::filesystem::path& folder) {
  Maps maps;
  for (const auto& [type, kind] : kMapKinds) {
    aiString name;
    unsigned uv_set = 0;
    aiTextureMapMode modes[3] = {};
    if (given.GetTexture(type, 0, &name, nullptr, &uv_set, nullptr, nullptr, modes) != AI_SUCCESS ||
        name.length == 0)
      continue;
    Map& map = maps[kind] = {folder, name.C_Str()};
    // With no height, its width is the size of a file.
    if (const aiTexture* embedded = file.GetEmbeddedTexture(name.C_Str()); embedded && embedded->mHeight == 0)
      map.embedded = {reinterpret_cast<const u8*>(embedded->pcData), embedded->mWidth};
    map.sampling.wrap_u = wrap_of(modes[0]);
    map.sampling.wrap_v = wrap_of(modes[1]);
    map.placement.uv_set = uv_set == 1;
    const aiUVTransform uv = property(given, AI_MATKEY_UVTRANSFORM(type, 0), aiUVTransform());
    map.place_from_below({uv.mScaling.x, uv.mScaling.y}, {uv.mTranslation.x, uv.mTranslation.y});
  }
  return maps;
}

}  // namespace

void add_materials(const aiScene& file, const std::filesystem::path& model, Scene& scene, const Warn& warn) {
  std::map<u32, Maps> maps;
  for (const aiMaterial* given : std::span(file.mMaterials, file.mNumMaterials)) {
    maps[u32(scene.materials.size())] = maps_from(*given, file, model.parent_path());
    scene.materials.push_back(material_from(*given));
    scene.material_names.emplace_back(given->GetName().C_Str());
  }
  add_maps(maps, Reach(model), scene, warn);
}

}  // namespace twinlight::assimp
