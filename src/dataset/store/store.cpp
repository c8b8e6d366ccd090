#include "dataset/store/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "dataset/recipe/file_names.h"
#include "dataset/store/record.h"
#include "dataset/store/tar.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

void append(const fs::path& piece, PlainFile& tar) {
  std::ifstream stream(piece, std::ios::binary);
  Bytes block(1 << 20);
  while (stream.read(reinterpret_cast<char*>(block.data()), std::streamsize(block.size())) ||
         stream.gcount() > 0)
    tar.write(block.span().first(stream.gcount()));
  if (!stream.eof()) throw FileError(piece.string() + ": could not be read to its end");
}

}  // namespace

bool is_reserved_name(std::string_view name) {
  return name == kRecordName || name.ends_with(".jsonl") || name.ends_with(".html");
}

Store::Store(fs::path folder, const Recipe& recipe)
    : folder_(std::move(folder)),
      last_file_(last_file_of(recipe.layout)),
      has_tars_(recipe.assets_per_tar > 0) {}

std::string Store::tar_name(size_t group) const { return has_tars_ ? fmt::format("{:06}.tar", group) : ""; }

fs::path Store::place_of(const std::string& name, size_t group) const {
  return folder_ / (has_tars_ ? tar_name(group) : name);
}

fs::path Store::pieces_of(size_t group) const { return folder_ / fmt::format(".{:06}.pieces", group); }

bool Store::is_packed(size_t group) const { return has_tars_ && fs::exists(folder_ / tar_name(group)); }

bool Store::has(const std::string& name, size_t group) const {
  return fs::exists(has_tars_ ? pieces_of(group) / name : folder_ / name / last_file_);
}

bool Store::is_unused() const {
  return std::ranges::all_of(fs::directory_iterator(folder_), [](const fs::directory_entry& entry) {
    return is_reserved_name(entry.path().filename().native()) || entry.path().extension() == ".unfinished" ||
           fs::is_empty(entry);
  });
}

Draft Store::begin(const std::string& name, size_t group) const {
  Draft draft = has_tars_ ? Draft(pieces_of(group) / name, Draft::Kind::file)
                          : Draft(folder_ / name, Draft::Kind::folder);
  if (has(name, group)) fail_as_busy(place_of(name, group));
  return draft;
}

void Store::finish(Draft& draft) const { draft.publish(has_tars_ ? "" : last_file_); }

void Store::pack(size_t group, std::span<const std::string> names) const {
  if (!has_tars_) return;
  const auto has_piece = [&](const std::string& name) { return has(name, group); };
  if (!is_packed(group) && std::ranges::any_of(names, has_piece)) {
    Draft draft(folder_ / tar_name(group), Draft::Kind::file);
    PlainFile tar(draft.path());
    for (const std::string& name : names)
      if (has_piece(name)) append(pieces_of(group) / name, tar);
    end_tar(tar);
    tar.close();
    draft.publish();
  }
  fs::remove_all(pieces_of(group));
}

}  // namespace twinlight::dataset
