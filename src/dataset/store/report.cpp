#include "dataset/store/report.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <chrono>
#include <fstream>
#include <nlohmann/json.hpp>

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
  if (const Source& source = outcome.source; !source.path.empty())
    line["source"] = {{"path", source.path},
                      {"bytes", source.bytes},
                      {"modified_ns", source.modified_ns},
                      {"crc64", fmt::format("{:016x}", source.checksum)}};
  line["time"] = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

struct Line {
  Outcome outcome;
  double time;
};

std::optional<Line> parse_line(const std::string& text) try {
  const Json line = Json::parse(text);
  Outcome outcome = {line.at("input"), line.at("name"), line.value("reason", ""),
                     line.value("warnings", std::vector<std::string>()), line.value("seconds", 0.0)};
  outcome.tar = line.value("tar", "");
  if (!line.contains("source")) return Line{outcome, line.at("time")};
  const Json& source = line.at("source");
  outcome.source = {source.at("path"), source.at("bytes"), source.at("modified_ns"),
                    std::strtoull(source.at("crc64").get<std::string>().c_str(), nullptr, 16)};
  return Line{outcome, line.at("time")};
} catch (const Json::exception&) {
  return std::nullopt;
}

// Only those with their end.
void for_each_line(const fs::path& path, const std::function<void(const std::string&)>& visit) {
  std::ifstream file(path);
  for (std::string text; std::getline(file, text) && !file.eof();) visit(text);
}

std::string prefix_of_posts(const fs::path& report) { return report.stem().string() + ".worker-"; }

}  // namespace

std::string suffix_of(Shard shard) {
  return shard.count > 1 ? fmt::format("-{}-of-{}", shard.index, shard.count) : "";
}

Outcomes read_reports(const fs::path& folder) {
  Outcomes newest;
  std::map<std::string, double> times;
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(folder, ignored))
    if (path.filename().native().starts_with("report") && path.extension() == ".jsonl")
      for_each_line(path, [&](const std::string& text) {
        const std::optional<Line> line = parse_line(text);
        if (line && line->time >= times[line->outcome.name]) {
          times[line->outcome.name] = line->time;
          newest[line->outcome.name] = line->outcome;
        }
      });
  return newest;
}

Report::Report(const fs::path& folder, Shard shard)
    : path_(folder / ("report" + suffix_of(shard) + ".jsonl")) {}

Report::Report(const fs::path& folder, Shard shard, u32 post) : Report(folder, shard) {
  path_.replace_filename(fmt::format("{}{}.jsonl", prefix_of_posts(path_), post));
}

void Report::rewrite(const std::set<std::string>& dropped_names, std::span<const Outcome> added) const {
  std::string text;
  for_each_line(path_, [&](const std::string& own) {
    if (const std::optional<Line> line = parse_line(own);
        !line || !dropped_names.contains(line->outcome.name))
      text += own + "\n";
  });
  for (const Outcome& outcome : added) text += line_of(outcome);
  publish_text(path_, text);
}

void Report::add(const Outcome& outcome) const {
  write_whole_file(path_, as_bytes(line_of(outcome)), PlainFile::Start::at_end);
}

void Report::gather_posts() const {
  std::vector<fs::path> posts;
  for (const fs::path& path : fs::directory_iterator(path_.parent_path()))
    if (path.filename().native().starts_with(prefix_of_posts(path_)) && path.extension() == ".jsonl")
      posts.push_back(path);
  if (posts.empty()) return;

  // An asset has two lines if a post was lost between writing the first and storing the asset.
  std::map<std::string, std::pair<double, std::string>> newest;
  const auto keep = [&](const std::string& text) {
    const std::optional<Line> line = parse_line(text);
    if (line && line->time >= newest[line->outcome.name].first)
      newest[line->outcome.name] = {line->time, text};
  };
  for_each_line(path_, keep);
  for (const fs::path& path : posts) for_each_line(path, keep);
  std::string text;
  for (const auto& [name, line] : newest) text += line.second + "\n";
  publish_text(path_, text);
  for (const fs::path& path : posts) fs::remove(path);
}

Descriptor Report::hold() const {
  Descriptor file(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (file.get() < 0) fail_to_write(path_);
  (void)flock(file.get(), LOCK_EX);  // not every file system has locks
  return file;
}

bool Report::is_held() const {
  const Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  return file.get() >= 0 && flock(file.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace twinlight::dataset
