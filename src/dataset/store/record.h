// batch.json: the options that a dataset was made with, so that no run adds anything unlike it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "dataset/options.h"
#include "dataset/store/plain_file.h"

namespace twinlight::dataset {

inline constexpr const char* kRecordName = "batch.json";

/// By the options' names.
using Record = std::map<std::string, std::string>;

bool is_dataset(const std::filesystem::path& folder);

/// Throws FileError.
std::optional<Record> read_record(const std::filesystem::path& folder);

/// Throws a UsageError that names what differs.
void check_record(const std::filesystem::path& folder, const Record& stored, const Record& wanted);

/// Writes it, or checks it if another shard was first. While the result lives, no other run gets this share
/// of the folder.
Descriptor settle_record(const std::filesystem::path& folder, const Record& wanted, Shard shard);

/// Throws WriteError if a batch is running there.
void remove_record(const std::filesystem::path& folder);

}  // namespace twinlight::dataset
