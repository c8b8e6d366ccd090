#include "dataset/assets/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "dataset/checksum.h"
#include "dataset/store/store.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

// A draft adds to a name, and file systems stop at 255 bytes.
constexpr size_t kLongestName = 200;

// A WebDataset sample's key ends at its first dot.
bool is_unfit(char c, bool is_for_tar) {
  return u8(c) < ' ' || c == '/' || c == '\\' || (is_for_tar && c == '.');
}

std::string made_fit(const std::string& text, bool is_for_tar) {
  std::string name = as_utf8(text.substr(0, kLongestName));
  std::ranges::replace_if(name, [&](char c) { return is_unfit(c, is_for_tar); }, '_');
  if (name.empty() || name.starts_with('.') || is_reserved_name(name)) name.insert(name.begin(), '_');
  size_t end = std::min(name.size(), kLongestName);
  while (end < name.size() && (u8(name[end]) & 0xc0) == 0x80) --end;  // not within a character
  return name.substr(0, end);
}

size_t shared_folders(const std::string& a, const std::string& b) {
  const size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  return a.rfind('/', same - 1) + 1;
}

struct Unnamed {
  Asset* asset;
  std::string path;
};

u64 size_of(const fs::path& file) {
  std::error_code ignored;
  return fs::file_size(file, ignored);
}

// Every shard asks this of every asset, so a file that has moved is not read. Its own shard does that later.
bool is_probably(const Source& earlier, const Unnamed& one) {
  if (earlier.path == one.path) return true;
  std::error_code ignored;
  if (!fs::exists(earlier.path, ignored)) return earlier.bytes == size_of(one.asset->input);
  return earlier.as_found_in(one.asset->input).has_value();
}

class Namer {
 public:
  Namer(const Outcomes& reported, bool is_for_tar) : is_for_tar_(is_for_tar) {
    for (const auto& [name, outcome] : reported)
      if (!outcome.source.path.empty()) rendered_.emplace(lower_case(name), &outcome);
  }

  /// Names that differ only in their letter case are one on some file systems.
  bool take(const std::string& name) { return taken_.insert(lower_case(name)).second; }

  /// Each asset takes the shortest of these that is its alone: its file's name, the part of its path in which
  /// it differs from its namesakes, that with its ending, and its file's name with a checksum of its path.
  void name(std::vector<Unnamed> left) {
    std::unordered_map<std::string, std::string> shared;  // by the files' name
    const auto stem_of = [](const Unnamed& one) { return fs::path(one.path).stem().string(); };
    for (const Unnamed& one : left) {
      std::string& folders = shared.try_emplace(lower_case(stem_of(one)), one.path).first->second;
      folders.resize(shared_folders(folders, one.path));
    }
    const auto own_part = [&](const Unnamed& one) {
      return fs::path(one.path.substr(shared[lower_case(stem_of(one))].size()));
    };
    const auto checksum = [](const Unnamed& one) {
      return fmt::format("{:016x}", checksum_of(as_bytes(one.asset->input.native())));
    };
    try_names(left, stem_of);
    try_names(left, [&](const Unnamed& one) { return own_part(one).replace_extension().string(); });
    try_names(left, [&](const Unnamed& one) {
      return own_part(one).replace_extension().string() + "_" + ending_of(one.path).erase(0, 1);
    });
    for (const Unnamed& one : left)
      one.asset->name = made_fit(stem_of(one).substr(0, kLongestName / 4) + "_" + checksum(one), is_for_tar_);
  }

  /// An asset that name() has given a new name gets its earlier one back: by its path, or else as a copy of a
  /// file of its name.
  void restore_names(std::vector<Unnamed> left) {
    const auto restore = [&](auto key_of) {
      std::multimap<std::string, const Outcome*> earlier;
      // Mostly all have their names already, and then no file is looked at.
      for (const auto& [name, outcome] : rendered_)
        if (!taken_.contains(name))
          earlier.emplace(key_of(outcome->source.path, outcome->source.bytes), outcome);
      std::erase_if(left, [&](const Unnamed& one) {
        if (earlier.empty() || rendered_.contains(lower_case(one.asset->name))) return true;
        for (auto [at, end] = earlier.equal_range(key_of(one.path, size_of(one.asset->input))); at != end;
             ++at) {
          const auto& [name, source] = std::tie(at->second->name, at->second->source);
          if (taken_.contains(lower_case(name)) ||
              (source.path != one.path && !source.as_found_in(one.asset->input)))
            continue;
          return take(one.asset->name = name);
        }
        return false;
      });
    };
    restore([](const std::string& path, u64 /*bytes*/) { return path; });
    restore([](const fs::path& path, u64 bytes) {
      return fmt::format("{}/{}", path.filename().string(), bytes);
    });
  }

 private:
  template <class Suggest>
  void try_names(std::vector<Unnamed>& left, Suggest suggest) {
    std::unordered_map<std::string, u32> takers;
    for (const Unnamed& one : left) ++takers[lower_case(made_fit(suggest(one), is_for_tar_))];
    std::erase_if(left, [&](const Unnamed& one) {
      const std::string name = made_fit(suggest(one), is_for_tar_), key = lower_case(name);
      const auto earlier = rendered_.find(key);
      const bool is_anothers = earlier != rendered_.end() && !is_probably(earlier->second->source, one);
      if (takers[key] > 1 || is_anothers || !take(name)) return false;
      one.asset->name = name;
      return true;
    });
  }

  bool is_for_tar_;
  std::map<std::string, const Outcome*> rendered_;
  std::unordered_set<std::string> taken_;
};

void check_given_name(const Asset& asset, Namer& namer, bool is_for_tar) {
  const auto refuse = [&](std::string_view reason) {
    throw FileError(fmt::format("{}: the name {} {}", asset.origin, in_quotes(asset.name), reason));
  };
  if (made_fit(asset.name, false) != asset.name)
    refuse("cannot be a folder's here; it must be short UTF-8 with no slash and no dot in front");
  if (made_fit(asset.name, is_for_tar) != asset.name) refuse("has a dot, at which WebDataset would cut it");
  if (!namer.take(asset.name)) refuse("is given to two assets");
}

}  // namespace

std::vector<Asset> name_assets(std::vector<Asset> assets, const Outcomes& reported, bool is_for_tar) {
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(assets, [&](const Asset& asset) {
    return !seen.emplace(absolute(asset.input).lexically_normal(), asset.name).second;
  });

  Namer namer(reported, is_for_tar);
  for (const Asset& asset : assets)
    if (!asset.name.empty()) check_given_name(asset, namer, is_for_tar);

  // Those with an earlier name take part all the same, so that the others' names do not depend on how far
  // any shard has come.
  std::vector<Unnamed> unnamed;
  for (Asset& asset : assets)
    if (asset.name.empty()) unnamed.push_back({&asset, full_path_of(asset.input)});
  std::ranges::sort(unnamed, {}, &Unnamed::path);
  namer.name(unnamed);
  namer.restore_names(unnamed);
  std::ranges::sort(assets, {}, &Asset::name);
  return assets;
}

}  // namespace twinlight::dataset
