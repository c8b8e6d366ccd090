#include "io/scene_file/value.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/color.h"
#include "io/scene_file/source.h"
#include "io/scene_file/suggest.h"
#include "io/scene_file/types.h"

namespace twinlight::scene_file {
namespace {

// Ends a step whose fault has been noted.
struct NotedFault : std::exception {};

const toml::node* default_of(const Key& key) {
  static const std::map<std::string_view, toml::table> parsed = [] {
    std::map<std::string_view, toml::table> all;
    for (const Table& table : all_tables())
      for (const Key& one : table.keys)
        if (!one.fallback.empty() && one.fallback != kRequired && !all.contains(one.fallback))
          all[one.fallback] = toml::parse(fmt::format("value = {}", one.fallback));
    return all;
  }();
  const auto found = parsed.find(key.fallback);
  return found == parsed.end() ? nullptr : found->second.get("value");
}

}  // namespace

// Keeps toml++ out of the header.
struct Value::Nodes {
  const toml::node* value;      // null if it is absent and has no default
  toml::source_position place;  // of an absent value, its table's
};

Value Value::open(const std::filesystem::path& path) {
  static const Type file = types::table("file");
  Value value;
  value.source_ = std::make_shared<Source>(path);
  return value.child({&value.source_->root(), {1, 1}}, file, "the file", true);
}

Value Value::parse(std::string_view text, const Type& table) {
  Value value;
  value.source_ = std::make_shared<Source>(text, table.table);
  return value.child({&value.source_->root(), {1, 1}}, table, fmt::format("the {}", table.table), true);
}

std::vector<SceneFileFault> Value::faults() const { return source_->faults(); }

Value Value::child(const Nodes& nodes, const Type& type, std::string_view key, bool is_given) const {
  Value value;
  value.source_ = source_;
  value.nodes_ = std::make_shared<Nodes>(nodes);
  value.type_ = &type;
  value.key_ = key;
  value.is_given_ = is_given;
  return value;
}

const Value::Nodes& Value::sound() const {
  if (!nodes_->value || !source_->is_sound(*nodes_->value)) throw NotedFault();
  return *nodes_;
}

Value Value::operator[](std::string_view key) const {
  const toml::table& table = *sound().value->as_table();
  const Type& own = *type_meant_by(table, *type_);
  const toml::node* given = table.get(key);
  if (own.form == Type::Form::named)
    return child({given, given ? given->source().begin : nodes_->place}, own.parts[0], key, given);
  const Table& declared = table_named(own.table);
  const Key* known = declared.find(key, table["type"].value_or(std::string_view()));
  // A key that this type lacks has been reported if it is there.
  if (!known) return child({nullptr, nodes_->place}, own, key, false);
  return given ? child({given, given->source().begin}, known->type, key, true)
               : child({default_of(*known), nodes_->place}, known->type, key, false);
}

Value Value::or_empty_table() const {
  static const toml::table empty;
  return *this ? *this : child({&empty, nodes_->place}, *type_, key_, false);
}

std::vector<Value> Value::items() const {
  if (!*this) return {};
  if (!is_list()) return {*this};
  std::vector<Value> all;
  const Type& item_type = type_meant_by(*nodes_->value, *type_)->parts[0];
  for (const toml::node& item : *nodes_->value->as_array())
    all.push_back(child({&item, item.source().begin}, item_type, key_, true));
  return all;
}

std::vector<Value> Value::members() const {
  if (!*this) return {};
  std::vector<Value> all;
  for (const auto& [key, node] : *sound().value->as_table())
    if (Value member = (*this)[key.str()]) all.push_back(std::move(member));
  std::ranges::stable_sort(all, &Value::stands_before);
  return all;
}

bool Value::stands_before(const Value& other) const { return nodes_->place < other.nodes_->place; }

bool Value::is_table() const { return sound().value->is_table(); }
bool Value::is_list() const { return sound().value->is_array(); }
bool Value::is_text() const { return sound().value->is_string(); }
bool Value::is_flag() const { return sound().value->is_boolean(); }

double Value::number() const { return sound().value->value_or(0.0); }
bool Value::flag() const { return sound().value->value_or(false); }
std::string Value::text() const { return sound().value->value_or(std::string()); }

double Value::component(size_t index) const {
  if (!is_list()) return number();
  const toml::node& item = (*nodes_->value->as_array())[index];
  if (!source_->is_sound(item)) throw NotedFault();
  return item.value_or(0.0);
}

Vec3 Value::color() const {
  if (!is_text()) return vector();
  const u64 code = std::stoul(text().substr(1), nullptr, 16);
  const auto channel = [&](int shift) { return srgb_to_linear(float(code >> shift & 255) / 255); };
  return {channel(16), channel(8), channel(0)};
}

std::filesystem::path Value::path() const {
  std::string name = text();
  std::ranges::replace(name, '\\', '/');
  return folder() / name;
}

std::filesystem::path Value::folder() const { return source_->path().parent_path(); }

std::string Value::place() const { return source_->place_of(nodes_->place); }

void Value::fail(std::string_view message) const {
  source_->note(nodes_->place, fmt::format("{} {}", key_, message));
  throw NotedFault();
}

void Value::refuse_name(std::string_view text, const std::vector<std::string>& names) const {
  const std::string subject = text == key_ ? "" : in_quotes(text) + " ";
  fail(fmt::format("{}is unknown; {}", subject, suggest(text, {names.begin(), names.end()})));
}

bool Value::take_step(const std::function<void()>& step) const try {
  step();
  return true;
} catch (const NotedFault&) {
  return false;
} catch (const SceneFileFaults& faults) {
  source_->note(nodes_->place, faults);
  return false;
} catch (const FileError& error) {
  source_->note(nodes_->place, error.what());
  return false;
}

}  // namespace twinlight::scene_file
