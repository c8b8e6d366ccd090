#include "io/gltf/json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "io/broken_json.h"
#include "io/nesting.h"

namespace twinlight::gltf {
namespace {

// Nothing that we read lies deeper.
constexpr int kDeepestPath = 12;

std::optional<std::string> find_path(const nlohmann::json& from, const nlohmann::json* wanted, int depth) {
  if (&from == wanted) return "";
  if (!from.is_structured() || depth == kDeepestPath) return {};
  for (const auto& child : from.items())
    if (const auto rest = find_path(child.value(), wanted, depth + 1)) return "/" + child.key() + *rest;
  return {};
}

}  // namespace

JsonTree::JsonTree(std::string_view text) try {
  check_json_nesting(text);
  root_ = std::make_shared<nlohmann::json>(nlohmann::json::parse(text));
  if (!root_->is_object()) throw FileError("is not glTF: its JSON is not an object");
} catch (const nlohmann::json::exception& error) {
  fail_on_broken_json(error.what());
}

Json JsonTree::root() const {
  Json json;
  json.root_ = json.value_ = root_.get();
  return json;
}

Json Json::at(const nlohmann::json& value) const {
  Json json = *this;
  json.value_ = &value;
  return json;
}

const nlohmann::json& Json::required() const {
  if (!value_) fail("is missing");
  return *value_;
}

Json Json::operator[](std::string_view key) const {
  if (!value_) return *this;
  if (!value_->is_object()) fail("must be an object");
  if (const auto member = value_->find(key); member != value_->end() && !member->is_null())
    return at(*member);
  Json absent = *this;
  absent.value_ = nullptr;
  absent.parent_ = value_;
  absent.key_ = key;
  return absent;
}

bool Json::equals(const Json& other) const {
  return value_ && other.value_ ? *value_ == *other.value_ : value_ == other.value_;
}

size_t Json::size() const {
  if (value_ && !value_->is_array()) fail("must be an array");
  return value_ ? value_->size() : 0;
}

Json Json::item(size_t index) const { return at(required().at(index)); }

std::vector<Json> Json::items() const {
  std::vector<Json> items(size());
  for (size_t i = 0; i < items.size(); ++i) items[i] = item(i);
  return items;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  if (!required().is_object()) fail("must be an object");
  std::vector<std::pair<std::string_view, Json>> members;
  for (auto member = value_->begin(); member != value_->end(); ++member)
    if (!member->is_null()) members.emplace_back(member.key(), at(*member));
  return members;
}

double Json::number() const {
  if (!required().is_number()) fail("must be a number");
  return value_->get<double>();
}

u64 Json::integer() const {
  const double value = number();
  if (value < 0 || value > 0x1p53 || value != std::floor(value))
    fail(fmt::format("must be a whole number from 0 to 2^53, not {}", value));
  return u64(value);
}

bool Json::is_true() const {
  if (value_ && !value_->is_boolean()) fail("must be true or false");
  return value_ && value_->get<bool>();
}

std::string_view Json::text() const {
  if (!required().is_string()) fail("must be a string");
  return value_->get_ref<const std::string&>();
}

u32 Json::index_into(const Json& array) const {
  const u64 index = integer();
  if (index >= array.size())
    fail(fmt::format("is {}, but {} has {} items", index, array.path(), array.size()));
  return u32(index);
}

std::string Json::path() const {
  const std::string found = find_path(*root_, value_ ? value_ : parent_, 0).value_or("");
  return value_ ? found : fmt::format("{}/{}", found, key_);
}

void Json::fail(const std::string& message) const { throw FileError(path() + ": " + message); }

}  // namespace twinlight::gltf
