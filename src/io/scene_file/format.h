// The one declaration of scene files: every key with its type, its default and its meaning. The reader, the
// JSON Schema and the reference page all follow it.
#pragma once

#include <string>
#include <vector>

#include "core/math.h"

namespace twinlight::scene_file {

inline constexpr int kVersion = 1;

using Names = std::vector<std::string_view>;

struct Range {
  double low = -INFINITY, high = INFINITY;
  bool excludes_low = false, excludes_high = false;

  bool holds(double x) const {
    return (excludes_low ? x > low : x >= low) && (excludes_high ? x < high : x <= high);
  }
  /// Such as "from 0 to 1". Empty if it holds any number.
  std::string in_words() const;
};

struct Type {
  enum class Form : u8 { number, integer, flag, text, path, word, color_code, list, table, named, either };

  Form form;
  std::string what;         // as in "must be a list of 3 numbers"
  std::vector<Type> parts;  // the alternatives, or the one type of all items
  Range range;
  Names words;
  size_t fewest = 0, most = kNone;  // items of a list
  std::string_view table;
};

inline constexpr std::string_view kRequired = "required";

struct Key {
  std::string_view name;
  Type type;
  std::string_view fallback;  // TOML, kRequired or empty
  std::string_view help;
  Names only_for;  // values of the table's "type"

  bool suits(std::string_view table_type) const;
};

struct Table {
  std::string_view name, help;
  std::vector<Key> keys;
  std::vector<Names> rivals;  // of each group, at most one may be given
  std::vector<std::pair<std::string_view, std::string_view>>
      needs;  // the first means nothing without the second

  /// Null if there is none. Without a type, it takes the first of that name.
  const Key* find(std::string_view key, std::string_view table_type = {}) const;
};

/// The first is the file itself.
const std::vector<Table>& all_tables();
const Table& table_named(std::string_view name);

}  // namespace twinlight::scene_file
