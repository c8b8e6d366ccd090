// report.jsonl: a line for each asset. Each shard has a file of its own, and so has each post of a cluster
// while it runs.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "dataset/assets/asset.h"
#include "dataset/options.h"
#include "dataset/store/plain_file.h"

namespace twinlight::dataset {

struct Outcome {
  std::string input, name;
  std::string reason;  // of its failure; empty if it was rendered
  std::vector<std::string> warnings;
  double seconds = 0;
  Source source;    // of what the dataset holds under this name; without a path if it holds nothing
  std::string tar;  // the file that holds it

  bool is_ok() const { return reason.empty(); }
};

/// By the assets' names.
using Outcomes = std::map<std::string, Outcome>;

/// What a shard adds to the names of its own files.
std::string suffix_of(Shard shard);

/// The newest line for each asset, of all shards.
Outcomes read_reports(const std::filesystem::path& folder);

class Report {
 public:
  Report(const std::filesystem::path& folder, Shard shard);
  Report(const std::filesystem::path& folder, Shard shard, u32 post);

  const std::filesystem::path& path() const { return path_; }
  /// These two throw WriteError. The first also drops a line that a kill has cut short.
  void rewrite(const std::set<std::string>& dropped_names, std::span<const Outcome> added) const;
  void add(const Outcome& outcome) const;

  /// Takes in the reports of its shard's posts, and removes them. Throws WriteError.
  void gather_posts() const;

  /// While the result lives, other processes find that it is held. Throws WriteError.
  Descriptor hold() const;
  bool is_held() const;

 private:
  std::filesystem::path path_;
};

}  // namespace twinlight::dataset
