#include "io/scene_file/source.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/nesting.h"
#include "io/scene_file/types.h"

namespace twinlight::scene_file {
namespace {

std::vector<std::string_view> lines_of(std::string_view text) {
  text = without_mark(text);
  std::vector<std::string_view> lines;
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = min_of(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
  }
  return lines;
}

// Of a long line, only the part around the column. Each control character becomes a space.
void show(std::string_view line, size_t column, SceneFileFault& fault) {
  constexpr size_t kShown = 100, kBefore = 70;
  const size_t first = column - min_of(column, kBefore);
  fault.column = column - first;
  size_t characters = 0;
  for (const char byte : line) {
    characters += (u8(byte) & 0xc0) != 0x80;
    if (characters > first + kShown) break;
    if (characters > first) fault.line += std::iscntrl(u8(byte)) ? ' ' : byte;
  }
  fault.line.erase(fault.line.find_last_not_of(' ') + 1);
}

}  // namespace

Source::Source(std::filesystem::path path)
    : path_(std::move(path)), bytes_(naming_file(path_, [&] { return read_file(path_); })) {
  naming_file(path_, [&] { check_toml_nesting(as_text(bytes_.span())); });
  parse(as_text(bytes_.span()), "file");
}

Source::Source(std::string_view text, std::string_view table) { parse(text, table); }

void Source::parse(std::string_view text, std::string_view table) {
  try {
    root_ = toml::parse(text);
    check_version();
  } catch (const toml::parse_error& error) {
    note(error.source().begin, error.description());
    unsound_.insert(&root_);
  }
  if (is_readable()) check_value(root_, fmt::format("the {}", table), types::table(table), *this);
}

// A newer file may have keys that are unknown here, which would hide the cause.
void Source::check_version() {
  const toml::node* version = root_.get("version");
  if (!version || !version->is_number() || !(version->value_or(0.0) > kVersion)) return;
  note(version->source().begin, fmt::format("version {} needs a newer twinlight; this one reads version {}",
                                            version->value_or(0.0), kVersion));
  unsound_.insert(&root_);
}

std::string Source::place_of(toml::source_position position) const {
  if (path_.empty()) return {};
  return fmt::format("{}:{}:{}", path_.string(), position.line, position.column);
}

void Source::note(toml::source_position position, std::string_view message) {
  if (lines_.empty()) lines_ = lines_of(as_text(bytes_.span()));
  SceneFileFault fault = {fmt::format("{}: {}", place_of(position), message)};
  if (position && position.line <= lines_.size()) show(lines_[position.line - 1], position.column - 1, fault);
  faults_.emplace(position, std::move(fault));
}

void Source::note(toml::source_position position, const SceneFileFaults& faults) {
  for (const SceneFileFault& fault : faults.all) faults_.emplace(position, fault);
}

void Source::refuse(const toml::node& node, std::string_view message) {
  if (!message.empty()) note(node.source().begin, message);
  unsound_.insert(&node);
}

std::vector<SceneFileFault> Source::faults() const {
  std::vector<SceneFileFault> all;
  std::set<std::string_view> said;
  for (const auto& [position, fault] : faults_)
    if (said.insert(fault.message).second) all.push_back(fault);
  return all;
}

}  // namespace twinlight::scene_file
