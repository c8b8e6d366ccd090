#include "dataset/store/record.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "dataset/store/draft.h"
#include "dataset/store/report.h"
#include "render/camera_json.h"

namespace twinlight::dataset {
namespace {

using namespace camera_json;

constexpr int kFormatVersion = 1;
constexpr const char* kFormatKey = "twinlight_dataset";

// A share stands for one byte, far beyond the file's end, and the whole for all bytes.
Descriptor lock_share(const std::filesystem::path& folder, Shard shard) {
  Descriptor record(open((folder / kRecordName).c_str(), O_WRONLY | O_CLOEXEC));
  if (record.get() < 0) fail_to_write(folder / kRecordName);
  struct flock range = {.l_type = F_WRLCK};
  if (shard.count > 1) {
    range.l_start = off_t(shard.count) << 32 | shard.index;
    range.l_len = 1;
  }
  if (fcntl(record.get(), F_OFD_SETLK, &range) != 0 && (errno == EAGAIN || errno == EACCES))
    fail_as_busy(folder);
  return record;
}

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

Descriptor settle_record(const std::filesystem::path& folder, const Record& wanted, Shard shard) {
  const std::filesystem::path path = folder / kRecordName;
  const Draft draft(path.string() + suffix_of(shard), Draft::Kind::file);
  if (!exists(path)) {
    const Json file = {{kFormatKey, kFormatVersion}, {"options", wanted}};
    write_whole_file(draft.path(), as_bytes(file.dump(2) + "\n"));
    // Unlike a rename, a link never replaces what another shard wrote. But not every file system has them.
    if (link(draft.path().c_str(), path.c_str()) != 0 && errno != EEXIST &&
        std::rename(draft.path().c_str(), path.c_str()) != 0)
      fail_to_write(path);
  }
  check_record(folder, read_record(folder).value(), wanted);
  return lock_share(folder, shard);
}

void remove_record(const std::filesystem::path& folder) {
  const Descriptor lock = lock_share(folder, {});
  remove(folder / kRecordName);
}

}  // namespace twinlight::dataset
