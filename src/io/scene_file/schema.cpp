#include <nlohmann/json.hpp>

#include "io/scene_file/describe.h"
#include "io/scene_file/format.h"

namespace twinlight::scene_file {
namespace {

using Json = nlohmann::ordered_json;
using Form = Type::Form;

Json bound(double x) { return x == std::floor(x) ? Json(i64(x)) : Json(x); }

Json schema_of_number(const Type& type) {
  Json json = {{"type", type.form == Form::integer ? "integer" : "number"}};
  const Range& range = type.range;
  if (std::isfinite(range.low)) json[range.excludes_low ? "exclusiveMinimum" : "minimum"] = bound(range.low);
  if (std::isfinite(range.high))
    json[range.excludes_high ? "exclusiveMaximum" : "maximum"] = bound(range.high);
  return json;
}

Json schema_of(const Type& type) {
  Json json;
  switch (type.form) {
    case Form::number:
    case Form::integer:
      return schema_of_number(type);
    case Form::flag:
      return {{"type", "boolean"}};
    case Form::text:
    case Form::path:
      return {{"type", "string"}};
    case Form::word:
      return {{"enum", type.words}};
    case Form::color_code:
      return {{"type", "string"}, {"pattern", "^#[0-9a-fA-F]{6}$"}};
    case Form::table:
      // Beside a bare reference, this draft ignores a description.
      return {{"allOf", Json::array({{{"$ref", "#/definitions/" + std::string(type.table)}}})}};
    case Form::named:
      return {{"type", "object"}, {"additionalProperties", schema_of(type.parts[0])}};
    case Form::list:
      json = {{"type", "array"}, {"items", schema_of(type.parts[0])}};
      if (type.fewest > 0) json["minItems"] = type.fewest;
      if (type.most != kNone) json["maxItems"] = type.most;
      break;
    case Form::either:
      for (const Type& part : type.parts) json["anyOf"].push_back(schema_of(part));
  }
  return json;
}

Json schema_of(const Table& table, std::string_view table_type) {
  Json json = {{"type", "object"}, {"description", table.help}, {"additionalProperties", false}};
  for (const Key& key : table.keys) {
    if (!key.suits(table_type)) continue;
    Json own = key.name == "type" ? Json{{"enum", {table_type}}} : schema_of(key.type);
    own["description"] = key.help;
    if (key.fallback == kRequired)
      json["required"].push_back(key.name);
    else if (!key.fallback.empty())
      own["default"] = Json::parse(key.fallback);
    json["properties"][std::string(key.name)] = own;
  }
  for (const auto& [key, needed] : table.needs)
    json["dependencies"][std::string(key)] = Json::array({needed});
  for (const Names& rivals : table.rivals)
    for (size_t i = 0; i < rivals.size(); ++i)
      for (size_t j = 0; j < i; ++j)
        json["not"]["anyOf"].push_back({{"required", Json::array({rivals[j], rivals[i]})}});
  return json;
}

Json schema_of(const Table& table) {
  const Key* type = table.find("type");
  if (!type) return schema_of(table, {});
  Json json;
  for (const std::string_view word : type->type.words) json["anyOf"].push_back(schema_of(table, word));
  return json;
}

}  // namespace

std::string schema_text() {
  Json json = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "twinlight scene file"}};
  json.update(schema_of(all_tables().front()));
  for (const Table& table : all_tables())
    if (&table != &all_tables().front()) json["definitions"][std::string(table.name)] = schema_of(table);
  return json.dump(2) + "\n";
}

}  // namespace twinlight::scene_file
