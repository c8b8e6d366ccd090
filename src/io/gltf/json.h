// JSON values that check their own type, and whose errors give their path.
#pragma once

#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/math.h"
#include "io/files.h"

namespace twinlight::gltf {

/// A place in a JsonTree. It may be absent, as may its members then. Reading an absent value without a
/// fallback throws FileError, as does a value of the wrong type.
class Json {
 public:
  Json() = default;
  explicit operator bool() const { return value_ != nullptr; }

  /// Whether the values are equal, wherever they stand.
  bool equals(const Json& other) const;

  /// The key must outlive the result.
  Json operator[](std::string_view key) const;
  Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
  /// An absent array is empty.
  size_t size() const;
  Json item(size_t index) const;
  std::vector<Json> items() const;
  /// Of an object that is there.
  std::vector<std::pair<std::string_view, Json>> members() const;

  double number() const;
  template <class T>
  T number_or(T fallback) const {
    return value_ ? T(number()) : fallback;
  }
  /// A whole number from 0 to 2^53.
  u64 integer() const;
  u64 integer_or(u64 fallback) const { return value_ ? integer() : fallback; }
  bool is_true() const;
  std::string_view text() const;
  std::string_view text_or(std::string_view fallback) const { return value_ ? text() : fallback; }

  /// For GLM's vectors and matrices.
  template <class Vector>
  Vector numbers_or(Vector fallback) const {
    if (!value_) return fallback;
    using Number = typename Vector::value_type;
    constexpr size_t kCount = sizeof(Vector) / sizeof(Number);
    if (size() != kCount) fail("must have " + std::to_string(kCount) + " numbers");
    for (size_t i = 0; i < kCount; ++i) glm::value_ptr(fallback)[i] = Number(item(i).number());
    return fallback;
  }

  /// This value as a place in the array.
  u32 index_into(const Json& array) const;
  Json pick_from(const Json& array) const { return array.item(index_into(array)); }

  /// Such as /accessors/3/count. It is searched for, so that only messages pay for it.
  std::string path() const;
  [[noreturn]] void fail(const std::string& message) const;

 private:
  friend class JsonTree;
  Json at(const nlohmann::json& value) const;
  const nlohmann::json& required() const;

  const nlohmann::json *root_ = nullptr, *value_ = nullptr;
  // Where an absent value would have been.
  const nlohmann::json* parent_ = nullptr;
  std::string_view key_;
};

class JsonTree {
 public:
  explicit JsonTree(std::string_view text);
  Json root() const;

 private:
  std::shared_ptr<const nlohmann::json> root_;
};

}  // namespace twinlight::gltf
