// The vocabulary in which format.cpp declares values.
#pragma once

#include <fmt/format.h>

#include "io/scene_file/format.h"

namespace twinlight::scene_file::types {

using Form = Type::Form;

inline constexpr Range kAny, kShare = {0, 1}, kPositive = {0, INFINITY, true}, kNotNegative = {0};

inline Type number(Range range = kAny) { return {.form = Form::number, .what = "a number", .range = range}; }
inline Type integer(double low, double high) {
  return {.form = Form::integer, .what = "a whole number", .range = {low, high}};
}
inline Type flag() { return {Form::flag, "true or false"}; }
inline Type text() { return {Form::text, "text in quotes"}; }
inline Type path() { return {Form::path, "a file's name in quotes"}; }
inline Type color_code() { return {Form::color_code, R"("#RRGGBB")"}; }
inline Type word(const Names& words) {
  return {
      .form = Form::word, .what = fmt::format(R"(one of "{}")", fmt::join(words, R"(", ")")), .words = words};
}

inline Type list(std::string what, const Type& item, size_t fewest = 0, size_t most = kNone) {
  return {.form = Form::list,
          .what = std::move(what),
          .parts = {item},
          .range = item.range,
          .fewest = fewest,
          .most = most};
}
inline Type numbers(size_t count, const Type& item = number()) {
  const char* kind = item.form == Form::integer ? "whole numbers" : "numbers";
  return list(fmt::format("a list of {} {}", count, kind), item, count, count);
}
inline Type table(std::string_view name) { return {.form = Form::table, .what = "a table", .table = name}; }
/// A table whose keys are names that the file chooses.
inline Type named(std::string what, const Type& item) { return {Form::named, std::move(what), {item}}; }
/// The first alternative of the value's own kind counts.
inline Type either(std::string what, const std::vector<Type>& parts) {
  return {Form::either, std::move(what), parts, parts[0].range};
}

inline Type vector() { return numbers(3); }
inline Type factors(size_t count, Range range = kAny) {
  return either(fmt::format("a number, or a list of {}", count),
                {number(range), numbers(count, number(range))});
}
inline Type color(Range range) {
  return either(R"(a colour: [r, g, b], one number or "#RRGGBB")",
                {number(range), numbers(3, number(range)), color_code()});
}
inline Type tables(std::string_view name, std::string_view key) {
  const std::string what = fmt::format("a table, written [[{}]]", key);
  Type one = table(name);
  one.what = what;
  return either(what, {one, list(what, one)});
}
inline Type or_texture(const Type& plain) {
  Type type =
      either(plain.what + ", or a texture", plain.form == Form::either ? plain.parts : std::vector{plain});
  type.parts.push_back(table("texture"));
  return type;
}

}  // namespace twinlight::scene_file::types
