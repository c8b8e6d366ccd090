#include "io/mesh/ply_vertices.h"

#include <tbb/parallel_invoke.h>

#include "io/allocate.h"
#include "io/mesh/plain_mesh.h"

namespace twinlight::ply {
namespace {

enum Field : u8 { kX, kY, kZ, kNx, kNy, kNz, kRed, kGreen, kBlue, kU, kV, kUnused };

Field field_of(const Property& property) {
  constexpr std::pair<std::string_view, Field> kNames[] = {{"x", kX},
                                                           {"y", kY},
                                                           {"z", kZ},
                                                           {"nx", kNx},
                                                           {"ny", kNy},
                                                           {"nz", kNz},
                                                           {"normal_x", kNx},
                                                           {"normal_y", kNy},
                                                           {"normal_z", kNz},
                                                           {"red", kRed},
                                                           {"green", kGreen},
                                                           {"blue", kBlue},
                                                           {"r", kRed},
                                                           {"g", kGreen},
                                                           {"b", kBlue},
                                                           {"diffuse_red", kRed},
                                                           {"diffuse_green", kGreen},
                                                           {"diffuse_blue", kBlue},
                                                           {"u", kU},
                                                           {"v", kV},
                                                           {"s", kU},
                                                           {"t", kV},
                                                           {"texture_u", kU},
                                                           {"texture_v", kV}};
  for (const auto& [name, field] : kNames)
    if (!property.count_type && equal_but_for_case(property.name, name)) return field;
  return kUnused;
}

}  // namespace

void decode_stored_colors(std::vector<Vec4>& colors, Type type) {
  decode_colors(colors, type >= Type::float32 ? white_of_floats(colors) : type == Type::uint16 ? 65535 : 255);
}

DMat4 read_vertices(Values& values, const Element& element, Scene& scene) {
  std::vector<Field> fields(element.properties.size());
  std::ranges::transform(element.properties, fields.begin(), field_of);
  const auto has = [&](auto... wanted) { return (std::ranges::count(fields, wanted) && ...); };
  if (!has(kX, kY, kZ)) throw FileError("its vertices lack one of the properties x, y and z");
  const bool has_normals = has(kNx, kNy, kNz), has_colors = has(kRed, kGreen, kBlue), has_uvs = has(kU, kV);
  const auto make_room = [&](auto& array, bool is_there) {
    const size_t count = is_there ? element.count : 0;
    reserve_pages(array, count);
    array.resize(count);
  };
  tbb::parallel_invoke([&] { make_room(scene.positions, true); },
                       [&] { make_room(scene.normals, has_normals); },
                       [&] { make_room(scene.colors, has_colors); }, [&] { make_room(scene.uvs, has_uvs); });

  using Row = std::array<double, kUnused + 1>;
  const auto next_row = [&](Values& own) {
    Row row = {};
    std::vector<double> skipped;
    for (size_t i = 0; i < fields.size(); ++i) {
      if (element.properties[i].count_type)
        own.next_list(element.properties[i], skipped);
      else
        row[fields[i]] = own.next(element.properties[i].type);
    }
    return row;
  };
  const auto position_in = [](const Row& row) { return DVec3(row[kX], row[kY], row[kZ]); };
  LocalOrigin origin;
  Values ahead = values;
  for (u32 vertex = 0; vertex < element.count && !origin.is_chosen(); ++vertex)
    origin.relative(position_in(next_row(ahead)));
  values.read_in_pieces(element, [&](Values& own, u32 first, u32 count) {
    LocalOrigin own_origin = origin;
    for (u32 vertex = first; vertex < first + count; ++vertex) {
      const Row row = next_row(own);
      scene.positions[vertex] = own_origin.relative(position_in(row));
      if (has_normals) scene.normals[vertex] = {row[kNx], row[kNy], row[kNz]};
      if (has_colors) scene.colors[vertex] = {row[kRed], row[kGreen], row[kBlue], 1};
      if (has_uvs) scene.uvs[vertex] = uv_from(row[kU], row[kV]);
    }
  });
  if (has_colors)
    decode_stored_colors(scene.colors,
                         element.properties[std::ranges::find(fields, kRed) - fields.begin()].type);
  return origin.to_world();
}

}  // namespace twinlight::ply
