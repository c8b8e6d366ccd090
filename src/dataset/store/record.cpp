#include "dataset/store/record.h"

#include <fmt/format.h>

#include "dataset/store/draft.h"
#include "render/camera_json.h"

namespace twinlight::dataset {
namespace {

using namespace camera_json;

constexpr int kFormatVersion = 1;
constexpr const char* kFormatKey = "twinlight_dataset";

}  // namespace

// A user's own batch.json must not hide the models beside it.
bool is_dataset(const std::filesystem::path& folder) try {
  return read_record(folder).has_value();
} catch (const FileError&) {
  return false;
}

std::optional<Record> read_record(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kRecordName;
  if (std::error_code ignored; !exists(path, ignored)) return std::nullopt;
  return naming_file(path, [&] {
    const Json file = parse(read_file(path));
    if (number(file, kFormatKey) > kFormatVersion)
      throw FileError("a later release of twinlight made this dataset");
    Record record;
    for (const auto& [name, value] : member(file, "options").items()) {
      if (!value.is_string()) throw FileError(fmt::format("'{}' must be a text", name));
      record[name] = value;
    }
    return record;
  });
}

void check_record(const std::filesystem::path& folder, const Record& stored, const Record& wanted) {
  std::vector<std::string> changes;
  for (const auto& [name, value] : wanted) {
    const auto found = stored.find(name);
    if (found == stored.end() || found->second != value)
      changes.push_back(fmt::format("{} was '{}' and is now '{}'", name,
                                    found == stored.end() ? "" : found->second, value));
  }
  if (!changes.empty())
    throw UsageError(fmt::format("{} was made with other options: {}; repeat those, or choose another folder",
                                 folder.string(), fmt::join(changes, ", ")));
}

void settle_record(const std::filesystem::path& folder, const Record& wanted) {
  Draft draft(folder / kRecordName, Draft::Kind::file_of_all_shards);
  if (const std::optional<Record> stored = read_record(folder)) return check_record(folder, *stored, wanted);
  const Json file = {{kFormatKey, kFormatVersion}, {"options", wanted}};
  write_whole_file(draft.path(), as_bytes(file.dump(2) + "\n"));
  draft.publish();
}

}  // namespace twinlight::dataset
