// A file or a folder that is written under a hidden name, and then renamed.
#pragma once

#include "dataset/store/plain_file.h"

namespace twinlight::dataset {

/// The hidden name follows from the real one, so a later run takes over what a killed one left, and nothing
/// stays behind. A lock keeps two running batches from sharing it. Every failure is a WriteError.
class Draft {
 public:
  enum class Kind : u8 { file, folder };

  /// A folder starts empty.
  Draft(std::filesystem::path target, Kind kind);
  Draft(Draft&&) = default;
  /// Removes it, unless it was published.
  ~Draft();

  const std::filesystem::path& path() const { return path_; }

  /// Into a folder that exists, the entries move one by one, with `last_entry` last.
  void publish(const std::filesystem::path& last_entry = {});

 private:
  std::filesystem::path target_, path_;
  Descriptor lock_;
};

[[noreturn]] void fail_as_busy(const std::filesystem::path& path);

void publish_text(const std::filesystem::path& target, std::string_view text);

}  // namespace twinlight::dataset
