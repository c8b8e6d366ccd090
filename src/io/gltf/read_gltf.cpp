#include "io/gltf/read_gltf.h"

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <set>

#include "io/gltf/check_sizes.h"
#include "io/gltf/meshes.h"
#include "io/gltf/nodes.h"
#include "io/gltf/textures.h"
#include "io/gltf/uri.h"
#include "scene/pose.h"

namespace twinlight {
namespace {

constexpr std::string_view kSupportedExtensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    // These leave the picture as it is.
    "KHR_xmp",
    "KHR_xmp_json_ld",
};

bool is_supported(gltf::Json name) { return std::ranges::count(kSupportedExtensions, name.text()) > 0; }

void check_extensions(const gltf::Document& document, const Warn& warn) {
  for (const gltf::Json name : document["extensionsRequired"].items()) {
    if (!is_supported(name))
      name.fail(fmt::format("the extension {} is not supported", in_quotes(name.text())));
  }
  std::set<std::string> ignored;
  for (const gltf::Json name : document["extensionsUsed"].items())
    if (!is_supported(name)) ignored.insert(in_quotes(name.text()));
  if (!ignored.empty()) warn(fmt::format("ignoring unsupported extensions: {}", fmt::join(ignored, ", ")));
}

std::vector<std::filesystem::path> linked_files(const gltf::Document& document) {
  std::vector<std::filesystem::path> files;
  for (const char* list : {"buffers", "images"})
    for (const gltf::Json item : document[list].items())
      if (const gltf::Json uri = item["uri"]; uri && !gltf::is_data_uri(uri.text()))
        files.push_back(gltf::path_of_uri(uri.text(), document.folder(), document.reach()));
  return files;
}

std::vector<std::string> names_in(gltf::Json list) {
  std::vector<std::string> names;
  for (const gltf::Json item : list.items()) names.emplace_back(item["name"].text_or(""));
  return names;
}

}  // namespace

Scene read_gltf(const std::filesystem::path& path, const Selection& selection, const Warn& warn) {
  gltf::Document document(path);
  check_extensions(document, warn);
  document.read_buffers();

  Scene scene;
  scene.variant_names = names_in(document["extensions"]["KHR_materials_variants"]["variants"]);
  scene.clip_names = names_in(document["animations"]);
  document.choose_variant(chosen_variant(scene.variant_names, selection));

  const std::vector<gltf::FileNode> nodes = gltf::read_node_tree(document, scene.rig);
  const std::vector<u32> clips = chosen_clips(scene.clip_names, selection);
  gltf::check_sizes(document, nodes, clips);
  const gltf::WeightCurves weights = gltf::read_animations(document, clips, nodes, scene.rig);
  const std::vector<gltf::MeshUse> meshes = gltf::read_nodes(document, nodes, weights, scene.rig);
  place_contents(scene);
  const std::vector<gltf::UvSets> uv_sets = gltf::read_materials(document, scene, warn);
  std::vector<std::string> texture_warnings;
  tbb::parallel_invoke([&] { texture_warnings = gltf::read_textures(document, meshes, scene); },
                       [&] { gltf::read_meshes(document, meshes, uv_sets, scene); });
  for (const std::string& warning : texture_warnings) warn(warning);
  gltf::bake_glossiness(document, scene);
  scene.linked_files = linked_files(document);
  return scene;
}

}  // namespace twinlight
