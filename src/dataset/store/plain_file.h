// A file that is written under its own name. Only a Draft's files may be seen half written.
#pragma once

#include "io/files.h"

namespace twinlight::dataset {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }
  int release();

 private:
  int number_;
};

/// Every failure is a WriteError.
class PlainFile {
 public:
  enum class Start : u8 { empty, at_end };

  explicit PlainFile(std::filesystem::path path, Start start = Start::empty);
  void write(ByteSpan bytes);
  /// A network's file system may report a full disk only now.
  void close();

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

void write_whole_file(const std::filesystem::path& path, ByteSpan bytes,
                      PlainFile::Start start = PlainFile::Start::empty);
void create_folders(const std::filesystem::path& path);

/// With the cause that errno has.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

}  // namespace twinlight::dataset
