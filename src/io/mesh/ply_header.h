// What a PLY file says that it holds. Turk 1994, "The PLY Polygon File Format".
#pragma once

#include <optional>
#include <vector>

#include "core/portable.h"
#include "io/mesh/words.h"

namespace twinlight::ply {

enum class Type : u8 { int8, uint8, int16, uint16, int32, uint32, float32, float64 };
enum class Encoding : u8 { text, little_endian, big_endian };

struct Property {
  std::string name;
  Type type = Type::float32;
  std::optional<Type> count_type;  // of a list
};

struct Element {
  std::string name;
  u32 count = 0;
  std::vector<Property> properties;
};

struct Header {
  Encoding encoding = Encoding::text;
  std::vector<Element> elements;
  std::vector<std::string> texture_files;  // from MeshLab's comments
};

/// Leaves `words` at the first byte of the data. Throws FileError.
Header read_header(WordReader& words);

}  // namespace twinlight::ply
