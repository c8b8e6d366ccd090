#include "io/mesh/read_obj.h"

#include <algorithm>

#include "io/files.h"
#include "io/mesh/mtl.h"
#include "io/mesh/obj_statements.h"

namespace twinlight {
namespace {

using obj::Contents;
using obj::Corner;
using obj::Part;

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
void add_smooth_normals(Contents& contents) {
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
void add_points_if_bare(Contents& contents) {
  if (!contents.parts.empty()) return;
  Part& cloud = contents.parts.emplace_back(Part{0, 0, Topology::points});
  for (u32 i = 0; i < contents.positions.size(); ++i) cloud.corners.push_back({i});
}

// Keeps the names that parts use, in order of first use.
std::vector<std::string> renumber(std::vector<Part>& parts, u32 Part::* field,
                                  const std::vector<std::string>& names) {
  std::vector<u32> numbers(names.size(), kNone);
  std::vector<std::string> used;
  for (Part& part : parts) {
    u32& number = numbers[part.*field];
    if (number == kNone) number = u32(used.size()), used.push_back(names[part.*field]);
    part.*field = number;
  }
  return used;
}

Primitive add_part(const Part& part, const Contents& contents, Welder& welder, Scene& scene) {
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

// Vertex colours replace a material's own, so their primitives get a white copy of it.
void whiten_under_colors(Scene& scene) {
  std::vector<u32> copies(scene.materials.size(), kNone);
  for (Mesh& mesh : scene.meshes)
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.first_color == kNone) continue;
      u32& copy = copies[primitive.material];
      if (copy == kNone) {
        copy = u32(scene.materials.size());
        scene.materials.push_back(Material(scene.materials[primitive.material]));
        scene.materials.back().base_color = Vec4(Vec3(1), scene.materials.back().base_color.w);
        scene.material_names.push_back(scene.material_names[primitive.material] + " with vertex colours");
      }
      primitive.material = copy;
    }
}

// A backslash at the end of a line joins it to the next.
void join_lines(std::span<u8> text) {
  const std::string_view view = as_text(text);
  for (size_t at = view.find('\\'); at != std::string_view::npos; at = view.find('\\', at + 1)) {
    const std::string_view rest = view.substr(at);
    const size_t length = rest.starts_with("\\\r\n") ? 3 : rest.starts_with("\\\n") ? 2 : 0;
    if (length > 0 && view[view.rfind('\n', at) + 1] != '#') std::ranges::fill(text.subspan(at, length), ' ');
  }
}

}  // namespace

Scene read_obj(const std::filesystem::path& path, const Warn& warn) {
  Bytes file = read_file(path);
  join_lines({file.data(), file.size()});
  Contents contents = obj::read_statements(as_text(file.span()));
  if (contents.has_curves) warn("its curves and curved surfaces are not drawn");
  add_points_if_bare(contents);
  add_smooth_normals(contents);
  decode_colors(contents.colors, white_of_floats(contents.colors));

  Scene scene;
  obj::add_materials(scene, renumber(contents.parts, &Part::material, contents.materials), contents.libraries,
                     path.parent_path(), warn);
  for (const std::string& name : renumber(contents.parts, &Part::object, contents.objects))
    scene.objects.push_back(
        {name.empty() ? path.stem().string() : name, u32(scene.objects.size()), contents.origin.to_world()});
  scene.meshes.resize(scene.objects.size());
  Welder welder(contents.positions.size());
  for (const Part& part : contents.parts)
    scene.meshes[part.object].primitives.push_back(add_part(part, contents, welder, scene));
  whiten_under_colors(scene);
  return scene;
}

}  // namespace twinlight
