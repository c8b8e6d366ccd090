// The files of one asset, on their way into its draft.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "dataset/store/plain_file.h"

namespace twinlight::dataset {

/// Every failure is a WriteError.
class Package {
 public:
  /// With a key, the draft is a piece of a tar, and the files make up the WebDataset sample of that key.
  /// Otherwise it is a folder.
  Package(std::filesystem::path draft, std::string tar_key);

  /// From any thread. Each place from 0 on is given once, and a tar has the files in that order.
  void add(size_t place, std::string name, ByteSpan bytes);
  void close();

 private:
  std::filesystem::path draft_;
  std::string tar_key_;
  std::optional<PlainFile> tar_;

  std::mutex mutex_;
  size_t next_place_ = 0;
  std::map<size_t, std::pair<std::string, std::string>> early_;  // their names and bytes
};

}  // namespace twinlight::dataset
