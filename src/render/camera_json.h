// The parts of a camera in JSON. Each reader throws a FileError that names the key.
#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/broken_json.h"
#include "io/files.h"
#include "post/frame_request.h"
#include "scene/camera.h"

namespace twinlight::camera_json {

using Json = nlohmann::ordered_json;

inline Json parse(const Bytes& text) try {
  return Json::parse(as_text(text.span()));
} catch (const Json::exception& error) {
  fail_on_broken_json(error.what());
}

inline const Json& member(const Json& object, const char* key) {
  if (!object.contains(key)) throw FileError(fmt::format("'{}' is missing", key));
  return object[key];
}

inline double number(const Json& object, const char* key) {
  const Json& value = member(object, key);
  if (!value.is_number()) throw FileError(fmt::format("'{}' must be a number", key));
  return value.get<double>();
}

inline double positive(const Json& object, const char* key) {
  const double value = number(object, key);
  if (value <= 0) throw FileError(fmt::format("'{}' must be above 0", key));
  return value;
}

inline int side(const Json& object, const char* key) {
  const double value = number(object, key);
  if (value < 1 || value > kMaxImageSide || value != std::floor(value))
    throw FileError(fmt::format("'{}' must be a whole number from 1 to {}", key, kMaxImageSide));
  return int(value);
}

inline DMat4 read_pose(const Json& object, const char* key) {
  const Json& rows = member(object, key);
  const auto has_four = [](const Json& list) { return list.is_array() && list.size() == 4; };
  DMat4 matrix(1);
  for (int row = 0; row < 4; ++row)
    for (int column = 0; column < 4; ++column) {
      if (!has_four(rows) || !has_four(rows[row]) || !rows[row][column].is_number())
        throw FileError(fmt::format("'{}' must be four rows of four numbers", key));
      matrix[column][row] = rows[row][column].get<double>();
    }
  if (!is_rigid(matrix))
    throw FileError(
        fmt::format("'{}' must be a rotation and a translation, with 0, 0, 0, 1 as its last row", key));
  return matrix;
}

inline Json rows_of(const DMat4& m) {
  Json rows;
  for (int row = 0; row < 4; ++row) rows.push_back({m[0][row], m[1][row], m[2][row], m[3][row]});
  return rows;
}

}  // namespace twinlight::camera_json
