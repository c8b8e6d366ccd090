// TOML values that check their own type, and whose errors start with file:line:column.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/math.h"
#include "io/input.h"

namespace twinlight::scene_file {

using Names = std::vector<std::string_view>;

/// A value in a parsed file, or the absence of one. Reading an absent value without a fallback throws
/// FileError, as does a value of the wrong type.
class Value {
 public:
  /// The whole file, as a table.
  static Value parse(const std::filesystem::path& path, Faults faults);

  explicit operator bool() const { return is_present_; }
  Value operator[](std::string_view key) const;
  /// Both [name] and [[name]] give tables. An absent value has none.
  std::vector<Value> tables() const;
  Value table() const;

  /// Any other key of this table is a fault, as in attempt(), that suggests the nearest of these.
  void allow_only(const Names& keys) const;
  /// Refuses two of these keys together.
  void allow_one_of(const Names& keys) const;

  /// Numbers are finite, and may be written as integers.
  double number() const;
  double number_or(double fallback) const { return *this ? number() : fallback; }
  double positive() const;
  double not_negative_or(double fallback) const;
  std::vector<Value> items(size_t count) const;
  DVec3 vector() const;
  DVec3 vector_or(DVec3 fallback) const { return *this ? vector() : fallback; }
  /// Three numbers, or one for all three.
  DVec3 factors_or(double fallback) const;
  /// As factors_or(1), and not negative.
  Vec3 color() const;

  std::string text() const;
  std::string text_or(std::string_view fallback) const { return *this ? text() : std::string(fallback); }
  /// A string that must be one of these.
  std::string choice(const Names& names) const;
  /// Relative to the scene file.
  std::filesystem::path path() const;

  /// The message follows the value's key: fail("must be a number").
  [[noreturn]] void fail(std::string_view message) const;
  /// Calls read(), and puts this value's place in front of a FileError from it.
  template <class Read>
  auto blame(Read read) const {
    try {
      return read();
    } catch (const FileError& error) {
      fail_here(error.what());
    }
  }

  /// Takes steps that do not depend on each other, and tells whether all succeeded. If all faults are wanted,
  /// that of a step is noted and the next step is taken. Otherwise it is thrown.
  template <class... Steps>
  bool attempt(Steps... steps) const {
    bool succeeded = true;
    ((succeeded &= take_step(steps)), ...);
    return succeeded;
  }
  /// Throws SceneFileFaults if there are any.
  void throw_noted_faults() const;

 private:
  struct File;
  struct Node;
  Value child(const Node& node, std::string_view key) const;
  const Node& required() const;
  [[noreturn]] void fail_here(std::string_view message) const;
  bool take_step(const std::function<void()>& step) const;

  std::shared_ptr<File> file_;
  std::shared_ptr<const Node> node_;  // or, if the value is absent, the table that lacks it
  bool is_present_ = true;
  std::string key_;
};

}  // namespace twinlight::scene_file
