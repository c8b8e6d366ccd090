#include "io/mesh/read_stl.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <numeric>

#include "io/allocate.h"
#include "io/files.h"
#include "io/mesh/plain_mesh.h"
#include "io/mesh/words.h"

namespace twinlight {
namespace {

constexpr size_t kHeaderBytes = 84, kFacetBytes = 50;

// Takes the positions that no solid has yet.
void add_solid(Scene& scene, std::string name, const DMat4& to_world) {
  const size_t first = scene.indices.size(), count = scene.positions.size() - first;
  if (scene.positions.size() >= kNone) throw FileError("it has more than 2^32 - 2 vertices");
  scene.indices.resize(first + count);
  std::iota(scene.indices.begin() + std::ptrdiff_t(first), scene.indices.end(), 0);
  scene.objects.push_back({std::move(name), u32(scene.meshes.size()), to_world});
  scene.meshes.push_back({{{.first_index = u32(first),
                            .element_count = u32(count / 3),
                            .first_position = u32(first),
                            .vertex_count = u32(count)}}});
}

void read_text(WordReader words, const std::string& default_name, Scene& scene) {
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (!equal_but_for_case(word, "solid"))
      words.fail(fmt::format("expected \"solid\", got {}", in_quotes(word)));
    const std::string name(words.rest_of_line());
    LocalOrigin origin;
    for (size_t corners = 0; !equal_but_for_case(word = words.next(), "endsolid");) {
      if (word.empty()) words.fail("the file ends before \"endsolid\"");
      if (equal_but_for_case(word, "vertex")) {
        const double x = words.number(), y = words.number();
        scene.positions.push_back(origin.relative({x, y, words.number()}));
        ++corners;
      } else if (equal_but_for_case(word, "endloop")) {
        if (corners != 3) words.fail(fmt::format("a facet must have 3 vertices, and this has {}", corners));
        corners = 0;
      }
    }
    if (scene.positions.size() % 3 != 0) words.fail("a facet has no \"endloop\"");
    words.rest_of_line();
    add_solid(scene, name.empty() ? default_name : name, origin.to_world());
  }
}

void read_binary(ByteSpan bytes, const std::string& name, Scene& scene) {
  if (bytes.size() < kHeaderBytes) throw FileError("it is too short for an STL file");
  const size_t count = load_unaligned<u32>(&bytes[kHeaderBytes - 4]),
               room = (bytes.size() - kHeaderBytes) / kFacetBytes;
  if (count > room)
    throw FileError(fmt::format("its header promises {} triangles, but it holds {}", count, room));
  reserve_pages(scene.positions, 3 * count);
  reserve_pages(scene.indices, 3 * count);
  scene.positions.resize(3 * count);
  // The corners follow a normal, which they imply.
  tbb::parallel_for(size_t(0), count, [&](size_t facet) {
    std::memcpy(&scene.positions[3 * facet], &bytes[kHeaderBytes + facet * kFacetBytes + sizeof(Vec3)],
                3 * sizeof(Vec3));
  });
  add_solid(scene, name, DMat4(1));
}

}  // namespace

Scene read_stl(const std::filesystem::path& path) {
  const Bytes file = read_file(path);
  const std::string_view text = as_text(file.span());
  Scene scene = {.materials = {kPlainMaterial}, .material_names = {"default"}};
  // A binary header may begin with "solid" too, but its count or its first facet has a zero byte.
  if (equal_but_for_case(WordReader(text).next(), "solid") &&
      text.substr(0, kHeaderBytes + kFacetBytes).find('\0') == std::string_view::npos)
    read_text(WordReader(text), path.stem(), scene);
  else
    read_binary(file.span(), path.stem(), scene);
  return scene;
}

}  // namespace twinlight
