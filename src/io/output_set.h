// Files that appear together and whole, or not at all.
#pragma once

#include <cstdio>
#include <filesystem>
#include <list>
#include <span>
#include <string_view>
#include <vector>

#include "io/byte_sink.h"

namespace twinlight {

/// A file being written under a temporary name. Every failure is a WriteError that names its final path.
class OutputFile final : public ByteSink {
 public:
  /// Adds the folders that it has to create to the list, each after its parent.
  OutputFile(std::filesystem::path given, std::vector<std::filesystem::path>& new_folders);
  ~OutputFile() override;

  u64 position() const override;
  void seek(u64 position) override;

 private:
  friend class OutputSet;
  void put(ByteSpan bytes) override;
  void close();
  void put_in_place();
  void take_back() noexcept;
  [[noreturn]] void fail(const std::string& cause) const;
  void check(bool succeeded) const;
  void check_not_cancelled() const;

  std::filesystem::path target_;     // with links followed
  std::filesystem::path temporary_;  // the new file, until it is put in place
  std::filesystem::path backup_;     // the file it replaces, until the whole set is in place
  std::FILE* stream_ = nullptr;
  bool replaces_another_ = false;
};

/// Without commit(), the files and new folders are removed, and whatever stood at their paths is left as it
/// was.
class OutputSet {
 public:
  OutputSet();
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;
  ~OutputSet();

  /// Makes all writing fail from now on, and tells whether a set has yet to clean up. Safe in a signal
  /// handler.
  static bool cancel_all() noexcept;

  /// Creates the folders that lead to it. No other file of the set may have this path.
  OutputFile& add(const std::filesystem::path& path);
  void add_text(const std::filesystem::path& path, std::string_view text) { add(path).write(text); }

  /// Gives the files their names, in the order they were added.
  void commit();

 private:
  std::list<OutputFile> files_;
  std::vector<std::filesystem::path> new_folders_;
};

}  // namespace twinlight
