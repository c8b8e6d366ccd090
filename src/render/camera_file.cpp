#include "render/camera_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/broken_json.h"
#include "io/files.h"

namespace twinlight {
namespace {

using Json = nlohmann::ordered_json;

Json parse(const Bytes& text) try {
  return Json::parse(as_text(text.span()));
} catch (const Json::exception& error) {
  fail_on_broken_json(error.what());
}

const Json& member(const Json& object, const char* key) {
  if (!object.contains(key)) throw FileError(fmt::format("'{}' is missing", key));
  return object[key];
}

double number(const Json& object, const char* key) {
  const Json& value = member(object, key);
  if (!value.is_number()) throw FileError(fmt::format("'{}' must be a number", key));
  return value.get<double>();
}

double positive(const Json& object, const char* key) {
  const double value = number(object, key);
  if (value <= 0) throw FileError(fmt::format("'{}' must be above 0", key));
  return value;
}

int side(const Json& object, const char* key) {
  const double value = number(object, key);
  if (value < 1 || value > kMaxImageSide || value != std::floor(value))
    throw FileError(fmt::format("'{}' must be a whole number from 1 to {}", key, kMaxImageSide));
  return int(value);
}

bool is_rigid(const DMat4& matrix) {
  constexpr double kTolerance = 1e-3;  // lets a matrix through that was printed with four decimals
  const DMat3 rotation(matrix), product = glm::transpose(rotation) * rotation;
  for (int column = 0; column < 3; ++column)
    if (!(glm::length(product[column] - DMat3(1)[column]) < kTolerance)) return false;
  return glm::determinant(rotation) > 0 && glm::transpose(matrix)[3] == DVec4(0, 0, 0, 1);
}

DMat4 read_pose(const Json& rows) {
  const auto has_four = [](const Json& list) { return list.is_array() && list.size() == 4; };
  DMat4 matrix(1);
  for (int row = 0; row < 4; ++row)
    for (int column = 0; column < 4; ++column) {
      if (!has_four(rows) || !has_four(rows[row]) || !rows[row][column].is_number())
        throw FileError("'camera_to_world' must be four rows of four numbers");
      matrix[column][row] = rows[row][column].get<double>();
    }
  if (!is_rigid(matrix))
    throw FileError(
        "'camera_to_world' must be a rotation and a translation, with 0, 0, 0, 1 as its last row");
  return matrix;
}

Projection read_projection(const Json& file) {
  if (file.contains("ortho_height")) return Orthographic{positive(file, "ortho_height")};
  const Json& lens = member(file, "intrinsics");
  return Intrinsics{positive(lens, "fx"), positive(lens, "fy"), number(lens, "cx"), number(lens, "cy")};
}

Lens read_lens(const Json& file) {
  if (!file.contains("aperture") || number(file, "aperture") == 0) return {};
  return {positive(file, "aperture"), positive(file, "focus_distance")};
}

}  // namespace

std::string camera_file_text(const SizedCamera& view) {
  Json file = {{"width", view.size.width}, {"height", view.size.height}};
  if (const auto* orthographic = std::get_if<Orthographic>(&view.camera.projection)) {
    file["ortho_height"] = orthographic->height;
  } else {
    const Intrinsics lens = intrinsics_of(view.camera.projection, view.size.width, view.size.height);
    file["intrinsics"] = {{"fx", lens.fx}, {"fy", lens.fy}, {"cx", lens.cx}, {"cy", lens.cy}};
    file["intrinsics_convention"] = "OpenCV: in pixels, whose centres lie on integers; x right, y down";
  }
  if (const auto [aperture, focus_distance] = view.camera.lens; aperture > 0 && focus_distance > 0)
    file["aperture"] = aperture, file["focus_distance"] = focus_distance;
  const DMat4& m = view.camera.to_world;
  for (int row = 0; row < 4; ++row)
    file["camera_to_world"].push_back({m[0][row], m[1][row], m[2][row], m[3][row]});
  file["camera_to_world_convention"] =
      "OpenGL: four rows; the camera has +X right and +Y up, and looks along -Z";
  return file.dump(2) + "\n";
}

SizedCamera read_camera_file(const std::filesystem::path& path) {
  return naming_file(path, [&]() -> SizedCamera {
    const Json file = parse(read_file(path));
    return {{.to_world = read_pose(member(file, "camera_to_world")),
             .projection = read_projection(file),
             .lens = read_lens(file)},
            {side(file, "width"), side(file, "height")}};
  });
}

}  // namespace twinlight
