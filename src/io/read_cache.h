// What has been read from files, for a program that reads an input again whenever it changes.
#pragma once

#include <any>
#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "core/portable.h"

namespace twinlight {

/// Any thread may use it.
class ReadCache {
 public:
  using Files = std::vector<std::filesystem::path>;

  /// Comes before each reading of the input.
  void begin();
  /// Comes after one that succeeded, and forgets what that did not use.
  void forget_unused();
  /// Whether a watched file has changed, appeared or gone since begin().
  bool is_stale() const;

  /// Comes before the file is read. It need not exist.
  void watch(const std::filesystem::path& file);
  /// What `read` gave under this key, unless one of its files has changed. It may add to them.
  std::any get(const std::string& key, Files files, const std::function<std::any(Files&)>& read);

 private:
  using Stamp = std::array<i64, 4>;
  using Stamps = std::map<std::filesystem::path, Stamp>;
  struct Entry {
    std::any value;
    Stamps stamps;
    bool is_used = true;
  };
  static Stamp stamp_of(const std::filesystem::path& file);
  static bool are_current(const Stamps& stamps);

  mutable std::mutex mutex_;
  Stamps watched_, used_;
  std::map<std::string, Entry> entries_;
};

/// read(files), through the cache if there is one.
template <class Read>
auto cached(ReadCache* cache, const std::string& key, ReadCache::Files files, Read read) {
  if (!cache) return read(files);
  return std::any_cast<decltype(read(files))>(cache->get(key, std::move(files), read));
}

}  // namespace twinlight
