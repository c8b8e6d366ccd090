#include "dataset/store/draft.h"

#include <fcntl.h>
#include <sys/file.h>

#include <vector>

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

void move(const fs::path& from, const fs::path& to, const fs::path& last_entry = {}) {
  if (!fs::is_directory(from) || !fs::is_directory(to)) return fs::rename(from, to);
  for (const fs::path& entry : entries_of(from))
    if (entry.filename() != last_entry) move(entry, to / entry.filename());
  if (!last_entry.empty()) move(from / last_entry, to / last_entry);
  fs::remove(from);
}

fs::path hidden_name_of(const fs::path& target) {
  return target.parent_path() / ("." + target.filename().string() + ".unfinished");
}

}  // namespace

void fail_as_busy(const fs::path& path) {
  throw WriteError(path, "another batch is writing it; give each its own --shard");
}

Draft::Draft(fs::path target, Kind kind) : target_(std::move(target)), path_(hidden_name_of(target_)) {
  const bool is_folder = kind == Kind::folder;
  create_folders(is_folder ? path_ : path_.parent_path());
  lock_ = Descriptor(open(path_.c_str(), O_CLOEXEC | (is_folder ? O_RDONLY : O_WRONLY | O_CREAT), 0666));
  if (lock_.get() < 0) fail_to_write(path_);
  // Some file systems of clusters have no locks, and shards do not need them.
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) fail_as_busy(target_);
  if (is_folder)
    for (const fs::path& entry : entries_of(path_)) fs::remove_all(entry);
}

Draft::~Draft() {
  std::error_code ignored;
  if (lock_.get() >= 0) fs::remove_all(path_, ignored);
}

void Draft::publish(const fs::path& last_entry) try {
  move(path_, target_, last_entry);
  lock_ = Descriptor();
} catch (const fs::filesystem_error& error) {
  throw WriteError(target_, error.code().message());
}

void publish_text(const fs::path& target, std::string_view text) {
  Draft draft(target, Draft::Kind::file);
  write_whole_file(draft.path(), as_bytes(text));
  draft.publish();
}

}  // namespace twinlight::dataset
