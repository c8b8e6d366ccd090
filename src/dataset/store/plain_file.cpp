#include "dataset/store/plain_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

namespace twinlight::dataset {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

int Descriptor::release() { return std::exchange(number_, -1); }

PlainFile::PlainFile(std::filesystem::path path, Start start)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (start == Start::empty ? O_TRUNC : O_APPEND),
                 0666)) {
  if (file_.get() < 0) fail_to_write(path_);
}

void PlainFile::write(ByteSpan bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0) fail_to_write(path_);
    bytes = bytes.subspan(written);
  }
}

void PlainFile::close() {
  if (::close(file_.release()) != 0) fail_to_write(path_);
}

void write_whole_file(const std::filesystem::path& path, ByteSpan bytes, PlainFile::Start start) {
  PlainFile file(path, start);
  file.write(bytes);
  file.close();
}

void create_folders(const std::filesystem::path& path) {
  std::error_code error;
  if (create_directories(path, error); error) throw WriteError(path, error.message());
}

void fail_to_write(const std::filesystem::path& path) {
  throw WriteError(path, std::generic_category().message(errno));
}

}  // namespace twinlight::dataset
