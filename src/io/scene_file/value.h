// The values of a scene file, with the defaults that format.cpp declares.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "io/input.h"
#include "io/scene_file/format.h"

namespace twinlight::scene_file {

class Source;

/// Types and ranges are checked when a file is opened. Reading a value that has failed that check, or that is
/// absent and has no default, ends the enclosing attempt() without a second message.
class Value {
 public:
  /// The whole file, as a table. Throws FileError if it cannot be read.
  static Value open(const std::filesystem::path& path);
  /// The keys of one table, from no file. Its type must outlive it.
  static Value parse(std::string_view text, const Type& table);
  /// Of the file that this is in.
  std::vector<SceneFileFault> faults() const;

  /// Whether the file gives it.
  explicit operator bool() const { return is_given_; }
  Value operator[](std::string_view key) const;
  /// For a table that has only its defaults if it is absent.
  Value or_empty_table() const;
  const std::string& key() const { return key_; }
  /// Those of a list. Another value is its own only item, and an absent one has none.
  std::vector<Value> items() const;
  /// Those of a table, in the file's order.
  std::vector<Value> members() const;
  /// For sorting the values of one file.
  bool stands_before(const Value& other) const;

  bool is_table() const;
  bool is_list() const;
  bool is_text() const;
  bool is_flag() const;

  double number() const;
  u32 integer() const { return u32(number()); }
  bool flag() const;
  std::string text() const;
  /// Relative to the scene file.
  std::filesystem::path path() const;
  /// That of the scene file.
  std::filesystem::path folder() const;
  /// One number stands for all.
  DVec2 pair() const { return {component(0), component(1)}; }
  DVec3 vector() const { return {component(0), component(1), component(2)}; }
  /// Linear.
  Vec3 color() const;

  /// As file:line:column.
  std::string place() const;
  /// Ends the attempt. The message follows the value's key: fail("must not be zero").
  [[noreturn]] void fail(std::string_view message) const;
  /// Fails, and suggests the nearest of the names.
  [[noreturn]] void refuse_name(std::string_view text, const std::vector<std::string>& names) const;

  /// Takes steps that do not depend on each other, and tells whether all succeeded. A fault is noted, and so
  /// is any other FileError, at this value's place.
  template <class... Steps>
  bool attempt(Steps... steps) const {
    bool succeeded = true;
    ((succeeded &= take_step(steps)), ...);
    return succeeded;
  }

 private:
  struct Nodes;
  Value child(const Nodes& nodes, const Type& type, std::string_view key, bool is_given) const;
  const Nodes& sound() const;
  double component(size_t index) const;
  bool take_step(const std::function<void()>& step) const;

  std::shared_ptr<Source> source_;
  std::shared_ptr<const Nodes> nodes_;
  const Type* type_ = nullptr;
  std::string key_;
  bool is_given_ = true;
};

}  // namespace twinlight::scene_file
