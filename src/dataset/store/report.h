// report.jsonl: a line for each asset. Each shard has a file of its own.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "dataset/assets/asset.h"
#include "dataset/options.h"

namespace twinlight::dataset {

struct Outcome {
  std::string input, name;
  std::string reason;  // of its failure; empty if it was rendered
  std::vector<std::string> warnings;
  double seconds = 0;
  Source source;
  std::string tar;  // the file that holds it

  bool is_ok() const { return reason.empty(); }
};

/// By their names.
using RenderedAssets = std::map<std::string, Source>;

/// What a shard adds to the names of its own files.
std::string suffix_of(Shard shard);

/// Visits the lines of every shard's report. A line that a kill has cut short is left out.
void read_reports(const std::filesystem::path& folder, const std::function<void(Outcome)>& visit);

class Report {
 public:
  Report(const std::filesystem::path& folder, Shard shard);

  const std::filesystem::path& path() const { return path_; }
  /// These two throw WriteError.
  void keep_only(const std::function<bool(const Outcome&)>& keeps) const;
  void add(const Outcome& outcome) const;

 private:
  std::filesystem::path path_;
};

}  // namespace twinlight::dataset
