#include "io/read_cache.h"

#include <sys/stat.h>

#include <algorithm>

namespace twinlight {

// The inode tells of an editor that saves by renaming, even if it keeps the time.
ReadCache::Stamp ReadCache::stamp_of(const std::filesystem::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) return {};
  return {i64(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

bool ReadCache::are_current(const Stamps& stamps) {
  return std::ranges::all_of(stamps, [](const auto& entry) { return stamp_of(entry.first) == entry.second; });
}

void ReadCache::begin() {
  const std::scoped_lock lock(mutex_);
  used_.clear();
  for (auto& [file, stamp] : watched_) stamp = stamp_of(file);
  for (auto& [key, entry] : entries_) entry.is_used = false;
}

void ReadCache::forget_unused() {
  const std::scoped_lock lock(mutex_);
  watched_ = used_;
  std::erase_if(entries_, [](const auto& entry) { return !entry.second.is_used; });
}

bool ReadCache::is_stale() const {
  const std::scoped_lock lock(mutex_);
  return !are_current(watched_);
}

void ReadCache::watch(const std::filesystem::path& file) {
  const std::scoped_lock lock(mutex_);
  // The earlier stamp stands, so that a change in between is not missed.
  used_.insert(*watched_.emplace(file, stamp_of(file)).first);
}

std::any ReadCache::get(const std::string& key, Files files, const std::function<std::any(Files&)>& read) {
  Entry made;
  for (const std::filesystem::path& file : files) {
    watch(file);
    made.stamps.emplace(file, stamp_of(file));
  }
  std::unique_lock lock(mutex_);
  if (const auto known = entries_.find(key); known != entries_.end() && are_current(known->second.stamps)) {
    known->second.is_used = true;
    used_.insert(known->second.stamps.begin(), known->second.stamps.end());
    return known->second.value;
  }
  lock.unlock();
  made.value = read(files);
  for (const std::filesystem::path& file : files) watch(file);
  lock.lock();
  for (const std::filesystem::path& file : files) made.stamps.insert(*used_.find(file));
  return entries_.insert_or_assign(key, std::move(made)).first->second.value;
}

}  // namespace twinlight
