// What all readers need: a file's bytes, its ending, and errors that name it.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/error.h"
#include "core/portable.h"

namespace twinlight {

static_assert(std::endian::native == std::endian::little, "file formats are read and written in place");

using ByteSpan = std::span<const u8>;

/// Unlike a vector, it does not write to its memory before the owner does.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(size_t size) : data_(std::make_unique_for_overwrite<u8[]>(size)), size_(size) {}

  u8* data() { return data_.get(); }
  size_t size() const { return size_; }
  ByteSpan span() const { return {data_.get(), size_}; }

 private:
  std::unique_ptr<u8[]> data_;
  size_t size_ = 0;
};

inline std::string_view as_text(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline ByteSpan as_bytes(std::string_view text) {
  return {reinterpret_cast<const u8*>(text.data()), text.size()};
}

/// Without the byte-order mark that some editors put first.
inline std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

template <class T>
T load_unaligned(const u8* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

/// Refuses all but regular files. Its FileError gives only the cause: see naming_file().
Bytes read_file(const std::filesystem::path& path);

/// The same for every spelling of a path.
std::filesystem::path identity_of(const std::filesystem::path& path);

/// Only of ASCII, whatever the process's locale.
inline char lower_case(char c) { return c >= 'A' && c <= 'Z' ? char(c + ('a' - 'A')) : c; }
std::string lower_case(std::string text);

/// In lower case, with its dot.
std::string ending_of(const std::filesystem::path& path);

/// Text from a file, made fit for a message of one line.
std::string in_quotes(std::string_view text);

/// Calls read(), and puts the path in front of any FileError from it.
template <class Read>
auto naming_file(const std::filesystem::path& path, Read read) {
  try {
    return read();
  } catch (const FileError& error) {
    throw FileError(path.string() + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw FileError(path.string() + ": there is not enough memory to read it");
  }
}

}  // namespace twinlight
