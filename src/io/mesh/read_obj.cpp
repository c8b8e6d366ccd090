#include "io/mesh/read_obj.h"

#include <algorithm>
#include <numeric>

#include "io/files.h"
#include "io/mesh/mtl.h"
#include "io/mesh/obj_statements.h"

namespace twinlight {
namespace {

using obj::Corner;
using obj::Part;
using obj::Statements;

// Numbers the distinct pairs of a position and a key, in order of appearance.
class Welder {
 public:
  explicit Welder(size_t positions) : latest_(positions, kNone) {}

  u32 count() const { return u32(entries_.size()); }

  /// Numbers below `least` are forgotten. So are a position's older keys, or a vast fan would take square
  /// time.
  u32 number_of(u32 position, u64 key, u32 least = 0) {
    constexpr int kMostRemembered = 64;
    u32 number = latest_[position];
    for (int i = 0; i < kMostRemembered && number != kNone && number >= least;
         ++i, number = entries_[number].earlier)
      if (entries_[number].key == key) return number;
    if (count() == kNone - 1) throw FileError("it needs more than 2^32 - 2 vertices");
    entries_.push_back({key, latest_[position]});
    return latest_[position] = count() - 1;
  }

 private:
  struct Entry {
    u64 key;
    u32 earlier;
  };

  std::vector<u32> latest_;
  std::vector<Entry> entries_;
};

// Corners without a normal share one with those of their smoothing group, weighted by area.
void add_smooth_normals(Statements& contents) {
  Welder welder(contents.positions.size());
  const size_t first = contents.normals.size();
  for (Part& part : contents.parts)
    for (size_t triangle = 0; triangle < part.smoothing_groups.size(); ++triangle) {
      const std::span corners(&part.corners[3 * triangle], 3);
      if (part.smoothing_groups[triangle] == 0 || corners[0].normal != kNone) continue;
      const auto at = [&](int i) { return contents.positions[corners[i].position]; };
      const Vec3 normal = Triangle{{at(0), at(1), at(2)}}.normal();
      for (Corner& corner : corners) {
        corner.normal = u32(first + welder.number_of(corner.position, part.smoothing_groups[triangle]));
        contents.normals.resize(first + welder.count(), Vec3(0));
        if (std::isfinite(largest(abs_of(normal)))) contents.normals[corner.normal] += normal;
      }
    }
  for (Vec3& normal : std::span(contents.normals).subspan(first)) normal = unit_at_any_scale(normal);
}

// Vertices alone are a cloud of points.
void add_points_if_bare(Statements& contents) {
  if (!contents.parts.empty()) return;
  contents.objects = contents.materials = {""};
  Part& cloud = contents.parts.emplace_back(Part{0, 0, Topology::points});
  for (u32 i = 0; i < contents.positions.size(); ++i) cloud.corners.push_back({i});
}

Primitive add_part(const Part& part, const Statements& contents, Welder& welder, Scene& scene) {
  const auto any_corner = [&](auto holds) { return std::ranges::any_of(part.corners, holds); };
  const auto is_colored = [&](Corner c) {
    return c.position < contents.colors.size() && contents.colors[c.position].w > 0;
  };
  const bool has_uvs = any_corner([](Corner c) { return c.uv != kNone; });
  const bool has_normals = any_corner([](Corner c) { return c.normal != kNone; });
  const bool has_colors =
      any_corner(is_colored) && scene.materials[part.material].base_color_texture.texture == kNone;
  if (scene.indices.size() + part.corners.size() >= kNone)
    throw FileError("it needs more than 2^32 - 2 indices");
  Primitive primitive = {.topology = part.topology,
                         .material = part.material,
                         .first_index = u32(scene.indices.size()),
                         .element_count = u32(part.corners.size() / size_t(part.topology)),
                         .first_position = welder.count(),
                         .first_normal = has_normals ? u32(scene.normals.size()) : kNone,
                         .first_color = has_colors ? u32(scene.colors.size()) : kNone,
                         .first_uv = {has_uvs ? u32(scene.uvs.size()) : kNone, kNone}};
  for (const Corner corner : part.corners) {
    const u32 vertex =
        welder.number_of(corner.position, u64(corner.uv) << 32 | corner.normal, primitive.first_position);
    scene.indices.push_back(vertex - primitive.first_position);
    if (vertex < scene.positions.size()) continue;
    scene.positions.push_back(contents.positions[corner.position]);
    if (has_uvs) scene.uvs.push_back(corner.uv == kNone ? Vec2(0) : contents.uvs[corner.uv]);
    if (has_normals)
      scene.normals.push_back(corner.normal == kNone ? Vec3(0) : contents.normals[corner.normal]);
    if (has_colors)
      scene.colors.push_back(is_colored(corner) ? contents.colors[corner.position]
                                                : kPlainMaterial.base_color);
  }
  primitive.vertex_count = welder.count() - primitive.first_position;
  return primitive;
}

// A backslash at the end of a line joins it to the next. All other lines get a line feed.
void tidy_line_ends(std::span<u8> text) {
  const std::string_view view = as_text(text);
  for (size_t at = view.find('\r'); at != std::string_view::npos; at = view.find('\r', at + 1))
    if (!view.substr(at).starts_with("\r\n")) text[at] = '\n';
  size_t line = 0, searched = 0;
  for (size_t at = view.find('\\'); at != std::string_view::npos; at = view.find('\\', at + 1)) {
    const std::string_view rest = view.substr(at);
    const size_t length = rest.starts_with("\\\r\n") ? 3 : rest.starts_with("\\\n") ? 2 : 0;
    if (length == 0) continue;
    if (const size_t end = view.substr(searched, at - searched).rfind('\n'); end != std::string_view::npos)
      line = searched + end + 1;
    searched = at;
    if (view[line] == '#') continue;
    std::ranges::fill(text.subspan(at, length), ' ');
    text[at] = '\v';
  }
}

// Only a mesh whose file goes back to an earlier part needs the numbers.
void number_as_in_file(const Statements& contents, std::vector<Mesh>& meshes) {
  std::vector<u32> sizes(meshes.size()), next_of_part;
  for (const Part& part : contents.parts) {
    next_of_part.push_back(sizes[part.object]);
    sizes[part.object] += u32(part.corners.size() / size_t(part.topology));
  }
  std::vector<u32> next_of_object(meshes.size());
  for (const auto [part, count] : contents.stretches) {
    const u32 object = contents.parts[part].object;
    std::vector<u32>& numbers = meshes[object].input_numbers;
    if (numbers.empty() && next_of_part[part] != next_of_object[object]) {
      numbers.resize(sizes[object]);
      std::iota(numbers.begin(), numbers.end(), 0);
    }
    if (!numbers.empty())
      std::iota(numbers.begin() + next_of_part[part], numbers.begin() + next_of_part[part] + count,
                next_of_object[object]);
    next_of_part[part] += count;
    next_of_object[object] += count;
  }
}

}  // namespace

Scene read_obj(const std::filesystem::path& path, const Warn& warn) {
  Bytes file = read_file(path);
  tidy_line_ends({file.data(), file.size()});
  Statements contents = obj::read_statements(as_text(file.span()));
  if (contents.has_curves) warn("its curves and curved surfaces are not drawn");
  add_points_if_bare(contents);
  add_smooth_normals(contents);
  decode_colors(contents.colors, white_of_floats(contents.colors));

  Scene scene;
  obj::add_materials(scene, contents.materials, contents.libraries, path, warn);
  for (const std::string& name : contents.objects)
    scene.objects.push_back(
        {name.empty() ? path.stem().string() : name, u32(scene.objects.size()), contents.origin.to_world()});
  scene.meshes.resize(scene.objects.size());
  Welder welder(contents.positions.size());
  for (const Part& part : contents.parts)
    scene.meshes[part.object].primitives.push_back(add_part(part, contents, welder, scene));
  number_as_in_file(contents, scene.meshes);
  whiten_under_colors(scene);
  return scene;
}

}  // namespace twinlight
