#include "io/mesh/ply_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/files.h"

namespace twinlight::ply {
namespace {

// Each type has two names, in the order of the enum.
constexpr std::string_view kTypeNames[] = {"char",   "int8",    "uchar",  "uint8",  "short", "int16",
                                           "ushort", "uint16",  "int",    "int32",  "uint",  "uint32",
                                           "float",  "float32", "double", "float64"};
constexpr std::string_view kEncodingNames[] = {"ascii", "binary_little_endian", "binary_big_endian"};

size_t place_of(const WordReader& words, std::string_view word, std::span<const std::string_view> names,
                std::string_view kind) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) words.fail(fmt::format("{} is no {} of PLY", in_quotes(word), kind));
  return found - names.begin();
}

Property read_property(WordReader& words) {
  const auto type_of = [&](std::string_view word) {
    return Type(place_of(words, word, kTypeNames, "type") / 2);
  };
  Property property;
  std::string_view word = words.next_in_line();
  if (word == "list") {
    property.count_type = type_of(words.next_in_line());
    word = words.next_in_line();
  }
  property.type = type_of(word);
  property.name = words.next_in_line();
  return property;
}

Element read_element(WordReader& words) {
  const std::string name(words.next_in_line());
  const double count = words.number();
  if (!(count >= 0 && count < kNone) || count != std::floor(count))
    words.fail("an element's count must be a whole number below 2^32 - 1");
  return {name, u32(count), {}};
}

}  // namespace

Header read_header(WordReader& words) {
  if (!equal_but_for_case(words.next(), "ply")) throw FileError("it does not begin with \"ply\"");
  Header header;
  for (std::string_view word = words.next(); word != "end_header"; word = words.next()) {
    if (word == "format") {
      header.encoding = Encoding(place_of(words, words.next_in_line(), kEncodingNames, "format"));
    } else if (word == "element") {
      header.elements.push_back(read_element(words));
    } else if (word == "property") {
      if (header.elements.empty()) words.fail("a property must follow an element");
      header.elements.back().properties.push_back(read_property(words));
    } else if (word == "comment" && equal_but_for_case(words.next_in_line(), "TextureFile")) {
      header.texture_files.emplace_back(words.rest_of_line());
      continue;
    } else if (word.empty()) {
      words.fail("the file ends before \"end_header\"");
    } else if (word != "comment" && word != "obj_info") {
      words.fail(fmt::format("{} is no keyword of PLY", in_quotes(word)));
    }
    words.rest_of_line();
  }
  words.rest_of_line();
  return header;
}

}  // namespace twinlight::ply
