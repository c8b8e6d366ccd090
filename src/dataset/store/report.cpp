#include "dataset/store/report.h"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "dataset/store/draft.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

std::string line_of(const Outcome& outcome) {
  Json line = {
      {"input", outcome.input}, {"name", outcome.name}, {"status", outcome.is_ok() ? "ok" : "failed"}};
  if (outcome.is_ok())
    line["seconds"] = std::round(outcome.seconds * 1000) / 1000;
  else
    line["reason"] = outcome.reason;
  if (!outcome.warnings.empty()) line["warnings"] = outcome.warnings;
  if (!outcome.tar.empty()) line["tar"] = outcome.tar;
  if (const Source& source = outcome.source; outcome.is_ok())
    line["source"] = {{"path", source.path},
                      {"bytes", source.bytes},
                      {"modified_ns", source.modified_ns},
                      {"crc64", fmt::format("{:016x}", source.checksum)}};
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<Outcome> outcome_of(const std::string& text) try {
  const Json line = Json::parse(text);
  Outcome outcome = {line.at("input"), line.at("name"), line.value("reason", ""),
                     line.value("warnings", std::vector<std::string>()), line.value("seconds", 0.0)};
  outcome.tar = line.value("tar", "");
  if (!outcome.is_ok()) return outcome;
  const Json& source = line.at("source");
  outcome.source = {source.at("path"), source.at("bytes"), source.at("modified_ns"),
                    std::strtoull(source.at("crc64").get<std::string>().c_str(), nullptr, 16)};
  return outcome;
} catch (const Json::exception&) {
  return std::nullopt;
}

void read_report(const fs::path& path, const std::function<void(Outcome)>& visit) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);)
    if (std::optional<Outcome> outcome = outcome_of(line)) visit(std::move(*outcome));
}

}  // namespace

std::string suffix_of(Shard shard) {
  return shard.count > 1 ? fmt::format("-{}-of-{}", shard.index, shard.count) : "";
}

void read_reports(const fs::path& folder, const std::function<void(Outcome)>& visit) {
  std::error_code ignored;
  std::set<fs::path> reports;
  for (const fs::path& path : fs::directory_iterator(folder, ignored))
    if (path.filename().native().starts_with("report") && path.extension() == ".jsonl") reports.insert(path);
  for (const fs::path& path : reports) read_report(path, visit);
}

Report::Report(const fs::path& folder, Shard shard)
    : path_(folder / ("report" + suffix_of(shard) + ".jsonl")) {}

void Report::keep_only(const std::function<bool(const Outcome&)>& keeps) const {
  std::string text;
  read_report(path_, [&](const Outcome& outcome) { text += keeps(outcome) ? line_of(outcome) : ""; });
  publish_text(path_, text);
}

void Report::add(const Outcome& outcome) const {
  write_whole_file(path_, as_bytes(line_of(outcome)), PlainFile::Start::at_end);
}

}  // namespace twinlight::dataset
