#include "io/mesh/ply_faces.h"

#include "io/allocate.h"
#include "io/mesh/ply_vertices.h"
#include "io/mesh/triangulate.h"

namespace twinlight::ply {
namespace {

// -1 ends a strip. Every second triangle is turned over, so that all have one winding.
void cut_strips(std::span<const double> list, std::vector<u32>& places) {
  for (u32 i = 0, length = 0; i < list.size(); ++i) {
    length = list[i] == -1 ? 0 : length + 1;
    if (length >= 3) places.insert(places.end(), {length % 2 ? i - 2 : i - 1, length % 2 ? i - 1 : i - 2, i});
  }
}

u32 texture_number(double stored) { return stored >= 0 && stored < kNone ? u32(stored) : kNone; }

// Colours are left as they are stored.
Faces read_rows(Values& values, const Element& element, u32 count, std::span<const Vec3> positions) {
  std::vector<std::vector<double>> row(element.properties.size());
  const auto find = [&](std::string_view name, bool is_list) -> const std::vector<double>* {
    const auto found = std::ranges::find(element.properties, name, &Property::name);
    const bool fits = found != element.properties.end() && found->count_type.has_value() == is_list;
    return fits ? &row[found - element.properties.begin()] : nullptr;
  };
  const auto* numbers =
      find("vertex_indices", true) ? find("vertex_indices", true) : find("vertex_index", true);
  const auto *uvs = find("texcoord", true), *texture = find("texnumber", false);
  const auto *red = find("red", false), *green = find("green", false), *blue = find("blue", false);
  if (!numbers)
    throw FileError(fmt::format("its element {} has no list vertex_indices", in_quotes(element.name)));
  const bool has_colors = red && green && blue, are_strips = element.name == "tristrips";

  Faces faces;
  faces.vertices.reserve(size_t(3) * count);
  const auto vertex_at = [&](u32 place) {
    return vertex_number(values, (*numbers)[place], positions.size());
  };
  std::vector<u32> places;  // of the triangles' corners, in the face's lists
  std::vector<Vec3> outline;
  for (u32 face = 0; face < count; ++face) {
    for (size_t i = 0; i < row.size(); ++i) values.next_list(element.properties[i], row[i]);
    places.clear();
    outline.clear();
    if (are_strips) {
      cut_strips(*numbers, places);
    } else if (numbers->size() == 3) {
      places = {0, 1, 2};
    } else {
      for (u32 place = 0; place < numbers->size(); ++place) outline.push_back(positions[vertex_at(place)]);
      triangulate(outline, places);
    }
    for (const size_t place : places) {
      faces.vertices.push_back(vertex_at(u32(place)));
      if (uvs)
        faces.uvs.push_back(2 * place + 1 < uvs->size() ? uv_from((*uvs)[2 * place], (*uvs)[2 * place + 1])
                                                        : Vec2(0));
    }
    if (has_colors)
      faces.colors.resize(faces.vertices.size() / 3, Vec4(red->front(), green->front(), blue->front(), 1));
    if (texture) faces.textures.resize(faces.vertices.size() / 3, texture_number(texture->front()));
  }
  return faces;
}

}  // namespace

u32 vertex_number(const Values& values, double number, size_t vertex_count) {
  if (!(number >= 0 && number < double(vertex_count)))
    values.fail(fmt::format("there is no vertex {}, since the file has {}", number, vertex_count));
  return u32(number);
}

Faces read_faces(Values& values, const Element& element, std::span<const Vec3> positions) {
  std::vector<Faces> pieces(divide_up<size_t>(element.count, Values::kRowsPerPiece));
  values.read_in_pieces(element, [&](Values& own, u32 first, u32 count) {
    pieces[first / Values::kRowsPerPiece] = read_rows(own, element, count, positions);
  });
  Faces faces;
  reserve_pages(faces.vertices, size_t(3) * element.count);
  for (Faces& piece : pieces) {
    move_to_end(piece.vertices, faces.vertices);
    move_to_end(piece.uvs, faces.uvs);
    move_to_end(piece.colors, faces.colors);
    move_to_end(piece.textures, faces.textures);
  }
  if (!faces.colors.empty())
    decode_stored_colors(faces.colors, std::ranges::find(element.properties, "red", &Property::name)->type);
  return faces;
}

}  // namespace twinlight::ply
