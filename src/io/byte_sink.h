// Where a writer puts a file's bytes.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "io/files.h"

namespace twinlight {

class ByteSink {
 public:
  explicit ByteSink(std::filesystem::path path) : path_(std::move(path)) {}
  ByteSink(const ByteSink&) = delete;
  ByteSink& operator=(const ByteSink&) = delete;
  virtual ~ByteSink() = default;

  /// As the user knows it.
  const std::filesystem::path& path() const { return path_; }

  void write(ByteSpan bytes) { put(bytes); }
  void write(std::string_view text) { put(as_bytes(text)); }
  virtual u64 position() const = 0;
  virtual void seek(u64 position) = 0;

 private:
  virtual void put(ByteSpan bytes) = 0;

  std::filesystem::path path_;
};

class MemoryFile final : public ByteSink {
 public:
  using ByteSink::ByteSink;

  u64 position() const override { return position_; }
  void seek(u64 position) override { position_ = position; }
  void reserve(size_t bytes) { bytes_.reserve(bytes); }
  ByteSpan bytes() const { return bytes_; }

 private:
  void put(ByteSpan bytes) override {
    const auto beyond = bytes.begin() + std::min(bytes.size(), bytes_.size() - position_);
    std::copy(bytes.begin(), beyond, bytes_.begin() + position_);
    bytes_.insert(bytes_.end(), beyond, bytes.end());
    position_ += bytes.size();
  }

  std::vector<u8> bytes_;
  size_t position_ = 0;
};

}  // namespace twinlight
