// Times the loading of models, beside assimp. docs/benchmarks.md has the method.
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <stb_image.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <assimp/Importer.hpp>

#include "core/stopwatch.h"
#include "io/load_scene.h"
#include "models.h"
#include "scene/inspect.h"
#include "table.h"

namespace twinlight::bench {
namespace {

namespace fs = std::filesystem;

// `load` gives the time at which it was done, so that freeing does not count.
double median_ms(auto load) {
  std::array<double, 7> times = {};
  for (double& time : times) time = load(Stopwatch());
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// assimp leaves pictures to its user.
void decode_textures(const aiScene& scene) {
  for (const aiTexture* texture : std::span(scene.mTextures, scene.mNumTextures)) {
    int width = 0, height = 0, channels = 0;
    stbi_image_free(stbi_load_from_memory(reinterpret_cast<const u8*>(texture->pcData), int(texture->mWidth),
                                          &width, &height, &channels, 4));
  }
}

double assimp_ms(const fs::path& path, unsigned steps, bool decodes) {
  return median_ms([&](const Stopwatch& clock) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(path, steps);
    if (!scene) throw FileError(importer.GetErrorString());
    if (decodes) decode_textures(*scene);
    return clock.milliseconds();
  });
}

void add_row(const fs::path& path, Table& table) {
  u64 triangles = 0;
  bool has_tangents = false;
  const double ours = median_ms([&](const Stopwatch& clock) {
    const Scene scene = load_scene(path, {});
    const double time = clock.milliseconds();
    triangles = count_elements(scene, Topology::triangles);
    has_tangents = !scene.tangents.empty();
    return time;
  });
  const double theirs =
      assimp_ms(path, aiProcess_Triangulate | has_tangents * aiProcess_CalcTangentSpace, true);
  table.add_row({{"File", path.filename()},
                 {"Triangles", std::to_string(triangles)},
                 {"twinlight, ms", figure(ours)},
                 {"assimp, ms", figure(theirs)},
                 {"Speed-up", speedup(ours, theirs)},
                 {"assimp's parsing alone, ms", figure(assimp_ms(path, 0, false))}});
}

}  // namespace
}  // namespace twinlight::bench

int main(int argc, char** argv) try {
  using namespace twinlight::bench;
  CLI::App program("Times the loading of generated models, beside assimp.");
  std::filesystem::path folder;
  std::vector<std::filesystem::path> more;
  program.add_option("--folder", folder, "Where to write the models.")->required();
  program.add_option("MODEL", more, "Further models.");
  CLI11_PARSE(program, argc, argv);
  Table table("Loading");
  for (const auto& paths : {write_models(folder), more})
    for (const std::filesystem::path& path : paths) add_row(path, table);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
