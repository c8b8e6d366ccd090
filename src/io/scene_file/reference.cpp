#include <fmt/format.h>

#include "io/scene_file/describe.h"
#include "io/scene_file/format.h"

namespace twinlight::scene_file {
namespace {

constexpr std::string_view kOpening = R"(# Scene file reference

Every key of a [scene file](scene-files.md). Lengths are metres and angles are degrees. A colour is linear, except that
`"#RRGGBB"` is sRGB. `twinlight schema --reference` prints this page.
)";

std::string_view table_within(const Type& type) {
  for (const Type& part : type.parts)
    if (const std::string_view name = table_within(part); !name.empty()) return name;
  return type.table;
}

std::string value_text(const Type& type) {
  std::string text = type.what;
  if (const size_t colour = text.find(": [r, g, b]"); colour != std::string::npos)
    text.erase(colour, text.rfind('"') + 1 - colour);
  if (const std::string range = type.range.in_words(); !range.empty()) text += "; " + range;
  if (const std::string_view table = table_within(type); !table.empty())
    text += fmt::format(": [{0}](#{0})", table);
  return text;
}

std::string row_of(const Key& key) {
  const bool is_plain = key.fallback.empty() || key.fallback == kRequired;
  const std::string types = key.only_for.empty() ? "" : fmt::format(" ({})", fmt::join(key.only_for, ", "));
  return fmt::format("| `{0}`{1} | {2} | {3}{4}{3} | {5} |\n", key.name, types, value_text(key.type),
                     is_plain ? "" : "`", key.fallback, key.help);
}

}  // namespace

std::string reference_text() {
  std::string text(kOpening);
  for (const Table& table : all_tables()) {
    text += fmt::format("\n## {}\n\n{}", table.name, table.help);
    for (const Names& rivals : table.rivals)
      text += fmt::format(" Give at most one of `{}`.", fmt::join(rivals, "`, `"));
    text += "\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
    for (const Key& key : table.keys) text += row_of(key);
  }
  return text;
}

}  // namespace twinlight::scene_file
