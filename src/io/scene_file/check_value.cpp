#include <fmt/format.h>

#include <algorithm>

#include "io/scene_file/source.h"
#include "io/scene_file/suggest.h"

namespace twinlight::scene_file {
namespace {

using Form = Type::Form;

bool is_of_kind(const toml::node& node, const Type& type) {
  switch (type.form) {
    case Form::number:
    case Form::integer:
      return node.is_number();
    case Form::flag:
      return node.is_boolean();
    case Form::color_code:
      return node.value_or(std::string_view()).starts_with('#');
    case Form::list:
      return node.is_array();
    case Form::table:
    case Form::named:
      return node.is_table();
    default:
      return node.is_string();
  }
}

// These two give what follows the key in a message, or nothing if all is well.

std::string fault_of_number(const toml::node& node, const Type& type) {
  const double number = node.value_or(double(NAN));
  if (!std::isfinite(number)) return "must be a finite number";
  if (type.form == Form::integer && number != std::floor(number)) return "must be a whole number";
  return type.range.holds(number) ? "" : "must be " + type.range.in_words();
}

std::string fault_of_text(std::string_view text, const Type& type) {
  if (type.form == Form::word && std::ranges::count(type.words, text) == 0)
    return fmt::format("{} is unknown; {}", in_quotes(text), suggest(text, type.words));
  if (type.form == Form::color_code &&
      (text.size() != 7 || !std::ranges::all_of(text.substr(1), [](u8 c) { return std::isxdigit(c); })))
    return "must have six hexadecimal digits after its #";
  // In double quotes, "models\tree.glb" holds a tab.
  if (type.form == Form::path &&
      (text.empty() || std::ranges::any_of(text, [](u8 c) { return std::iscntrl(c); })))
    return fmt::format("{} is not a file's name; separate folders with /", in_quotes(text));
  return "";
}

// Empty if it has none, or a wrong one.
std::string_view type_of(const toml::table& table, const Table& declared) {
  const Key* key = declared.find("type");
  const std::string_view given = table["type"].value_or(std::string_view());
  return key && std::ranges::count(key->type.words, given) > 0 ? given : "";
}

// Gives the key that was probably meant.
std::string_view note_unknown(const toml::key& key, std::string_view table_key, std::string_view type,
                              const Table& declared, Source& source) {
  Names known;
  for (const Key& one : declared.keys)
    if (one.suits(type)) known.push_back(one.name);
  const bool is_for_others = declared.find(key.str()) && !meant_by(key.str(), known);
  const bool belongs_on_top = key == "include" || key == "version";
  const std::string advice = belongs_on_top  ? "it must come before the first table"
                             : is_for_others ? fmt::format("the type \"{}\" does not have it", type)
                                             : suggest(key.str(), known);
  source.note(key.source().begin,
              fmt::format("unknown key {} in {}; {}", in_quotes(key.str()), table_key, advice));
  return meant_by(key.str(), known).value_or("");
}

void check_rivals(const toml::table& table, const Names& rivals, Source& source) {
  std::string_view first;
  for (const std::string_view key : rivals) {
    if (!table.contains(key)) continue;
    if (first.empty())
      first = key;
    else
      source.refuse(*table.get(key), fmt::format("{} cannot be given together with {}", key, first));
  }
}

void check_table(const toml::table& table, std::string_view table_key, const Table& declared,
                 Source& source) {
  const std::string_view type = type_of(table, declared);
  const bool lacks_type = type.empty() && declared.find("type");
  std::set<std::string_view> misspelt;
  for (const auto& [key, value] : table) {
    const Key* known = declared.find(key.str(), type);
    if (!known)
      misspelt.insert(note_unknown(key, table_key, type, declared, source));
    else if (!lacks_type || known->only_for.empty())
      check_value(value, key.str(), known->type, source);
  }
  for (const Key& key : declared.keys) {
    if (key.fallback != kRequired || table.contains(key.name) || misspelt.contains(key.name)) continue;
    if (lacks_type ? !key.only_for.empty() : !key.suits(type)) continue;
    const Names& words = key.type.words;
    source.note(table.source().begin,
                fmt::format("{} is missing{}{}", key.name, words.empty() ? "" : "; choose from ",
                            fmt::join(words, ", ")));
  }
  for (const Names& rivals : declared.rivals) check_rivals(table, rivals, source);
  for (const auto& [key, needed] : declared.needs)
    if (table.contains(key) && !table.contains(needed))
      source.note(table.get(key)->source().begin, fmt::format("{} has no effect without {}", key, needed));
  if (lacks_type) source.refuse(table, "");
}

}  // namespace

const Type* type_meant_by(const toml::node& node, const Type& type) {
  if (type.form != Form::either) return is_of_kind(node, type) ? &type : nullptr;
  const auto found =
      std::ranges::find_if(type.parts, [&](const Type& part) { return is_of_kind(node, part); });
  return found == type.parts.end() ? nullptr : &*found;
}

void check_value(const toml::node& node, std::string_view key, const Type& declared, Source& source) {
  const auto refuse = [&](const std::string& fault) {
    if (!fault.empty()) source.refuse(node, fmt::format("{} {}", key, fault));
  };
  const Type* type = type_meant_by(node, declared);
  if (!type) {
    const bool needs_no_quotes = declared.form <= Form::flag && node.is_string();
    refuse(fmt::format("must be {}{}", declared.what, needs_no_quotes ? ", without quotes" : ""));
  } else if (node.is_number()) {
    refuse(fault_of_number(node, *type));
  } else if (node.is_string()) {
    refuse(fault_of_text(node.as_string()->get(), *type));
  } else if (const toml::array* items = node.as_array()) {
    if (items->size() < type->fewest || items->size() > type->most) return refuse("must be " + type->what);
    for (const toml::node& item : *items) check_value(item, key, type->parts[0], source);
  } else if (type->form == Form::named) {
    for (const auto& [name, value] : *node.as_table())
      check_value(value, fmt::format("{}.{}", key, name.str()), type->parts[0], source);
  } else if (type->form == Form::table) {
    check_table(*node.as_table(), key, table_named(type->table), source);
  }
}

}  // namespace twinlight::scene_file
