#include "io/scene_file/value.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "io/files.h"

namespace twinlight::scene_file {
namespace {

struct Fault : FileError {
  Fault(const std::filesystem::path& path, const toml::source_region& region, std::string_view message)
      : FileError(
            fmt::format("{}:{}:{}: {}", path.string(), region.begin.line, region.begin.column, message)),
        place(region.begin) {}

  toml::source_position place;
};

// Ends a step whose fault follows from one that is noted already.
struct FollowingFault : std::exception {};

// Levenshtein's, in which letter case is free.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < b.size(); ++i) {
      const size_t replaced = diagonal + size_t(std::tolower(u8(letter)) != b[i]);
      diagonal = std::exchange(row[i + 1], std::min({replaced, row[i] + 1, row[i + 1] + 1}));
    }
  }
  return row.back();
}

std::optional<std::string_view> meant_by(std::string_view wrong, const Names& names) {
  const auto distance = [&](std::string_view name) { return edit_distance(wrong, name); };
  const std::string_view nearest = *std::ranges::min_element(names, {}, distance);
  if (distance(nearest) > (max_of(wrong.size(), nearest.size()) + 1) / 2) return std::nullopt;
  return nearest;
}

std::string suggest(std::string_view wrong, const Names& names) {
  if (const auto meant = meant_by(wrong, names)) return fmt::format("did you mean \"{}\"?", *meant);
  return fmt::format("choose from {}", fmt::join(names, ", "));
}

}  // namespace

struct Value::File {
  std::filesystem::path path;
  toml::table root;
  Faults wanted;
  std::set<std::pair<toml::source_position, std::string>> faults = {};
  std::set<std::pair<const toml::node*, std::string>> misspelt = {};  // a table, and the key that was meant
};

// Keeps toml++ out of the header.
struct Value::Node {
  const toml::node* toml;
};

Value Value::parse(const std::filesystem::path& path, Faults faults) try {
  const Bytes bytes = naming_file(path, [&] { return read_file(path); });
  Value value;
  value.file_ = std::make_shared<File>(File{path, toml::parse(as_text(bytes.span())), faults});
  return value.child({&value.file_->root}, "the file");
} catch (const toml::parse_error& error) {
  throw Fault(path, error.source(), error.description());
}

Value Value::child(const Node& node, std::string_view key) const {
  Value value = *this;
  value.is_present_ = node.toml != nullptr;
  if (value) value.node_ = std::make_shared<Node>(node);
  value.key_ = key;
  return value;
}

const Value::Node& Value::required() const {
  if (!*this) fail("is missing");
  return *node_;
}

void Value::fail_here(std::string_view message) const {
  throw Fault(file_->path, node_->toml->source(), message);
}

void Value::fail(std::string_view message) const {
  if (!*this && file_->misspelt.contains({node_->toml, key_})) throw FollowingFault();
  fail_here(fmt::format("{} {}", key_, message));
}

bool Value::take_step(const std::function<void()>& step) const try {
  step();
  return true;
} catch (const Fault& fault) {
  if (file_->wanted == Faults::first) throw;
  file_->faults.emplace(fault.place, fault.what());
  return false;
} catch (const FollowingFault&) {
  return false;
}

void Value::throw_noted_faults() const {
  std::vector<std::string> lines;
  for (const auto& [place, line] : file_->faults) lines.push_back(line);
  if (!lines.empty()) throw SceneFileFaults(std::move(lines));
}

Value Value::table() const {
  if (!required().toml->is_table()) fail(fmt::format("must be a table, written [{}]", key_));
  return *this;
}

Value Value::operator[](std::string_view key) const {
  return child({table().node_->toml->as_table()->get(key)}, key);
}

std::vector<Value> Value::tables() const {
  if (!*this) return {};
  const toml::array* array = node_->toml->as_array();
  std::vector<Value> tables = array ? items(array->size()) : std::vector{*this};
  std::erase_if(tables, [&](const Value& item) {
    return !attempt([&] {
      if (!item.node_->toml->is_table()) item.fail(fmt::format("must be a table, written [[{}]]", key_));
    });
  });
  return tables;
}

void Value::allow_only(const Names& keys) const {
  for (const auto& entry : *table().node_->toml->as_table()) {
    const toml::key& key = entry.first;
    if (std::ranges::count(keys, key.str()) > 0) continue;
    attempt([&] {
      throw Fault(
          file_->path, key.source(),
          fmt::format("unknown key {} in {}; {}", in_quotes(key.str()), key_, suggest(key.str(), keys)));
    });
    if (const auto meant = meant_by(key.str(), keys)) file_->misspelt.emplace(node_->toml, *meant);
  }
}

void Value::allow_one_of(const Names& keys) const {
  std::string_view found;
  for (const std::string_view key : keys) {
    if (!(*this)[key]) continue;
    if (!found.empty()) (*this)[key].fail(fmt::format("cannot be given together with {}", found));
    found = key;
  }
}

double Value::number() const {
  if (required().toml->is_string()) fail("must be a number, without quotes");
  const std::optional<double> value = node_->toml->value<double>();
  if (!node_->toml->is_number() || !value || !std::isfinite(*value)) fail("must be a finite number");
  return *value;
}

double Value::positive() const {
  if (number() <= 0) fail("must be above 0");
  return number();
}

double Value::not_negative_or(double fallback) const {
  if (number_or(fallback) < 0) fail("must not be negative");
  return number_or(fallback);
}

std::vector<Value> Value::items(size_t count) const {
  const toml::array* array = required().toml->as_array();
  if (!array || array->size() != count) fail(fmt::format("must be a list of {} numbers", count));
  std::vector<Value> items;
  for (const toml::node& item : *array) items.push_back(child({&item}, key_));
  return items;
}

DVec3 Value::vector() const {
  const std::vector<Value> xyz = items(3);
  return {xyz[0].number(), xyz[1].number(), xyz[2].number()};
}

DVec3 Value::factors_or(double fallback) const {
  return !*this || node_->toml->is_number() ? DVec3(number_or(fallback)) : vector();
}

Vec3 Value::color() const {
  const Vec3 color = factors_or(1);
  if (smallest(color) < 0) fail("must not be negative");
  return color;
}

std::string Value::text() const {
  if (!required().toml->is_string()) fail("must be text in quotes");
  return node_->toml->as_string()->get();
}

std::string Value::choice(const Names& names) const {
  if (!*this) fail(fmt::format("is missing; choose from {}", fmt::join(names, ", ")));
  if (std::ranges::count(names, text()) == 0)
    fail(fmt::format("{} is unknown; {}", in_quotes(text()), suggest(text(), names)));
  return text();
}

std::filesystem::path Value::path() const {
  std::string name = text();
  // In double quotes, "models\tree.glb" holds a tab.
  if (name.empty() || std::ranges::any_of(name, [](char c) { return std::iscntrl(u8(c)); }))
    fail(fmt::format("{} is not a file's name; separate folders with /", in_quotes(name)));
  std::ranges::replace(name, '\\', '/');
  return file_->path.parent_path() / name;
}

}  // namespace twinlight::scene_file
