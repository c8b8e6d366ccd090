#include "io/output_set.h"

#include <fmt/format.h>

#include <random>
#include <utility>

#include "core/error.h"

namespace twinlight {
namespace fs = std::filesystem;
namespace {

// Random, because processes on several machines may share the folder.
fs::path hidden_name_beside(const fs::path& path) {
  std::random_device random;
  return path.parent_path() / fmt::format(".twinlight-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  try {
    target_ = fs::weakly_canonical(fs::absolute(path_));
    fs::create_directories(target_.parent_path());
    replaces_another_ = fs::exists(target_);
    if (replaces_another_ && !fs::is_regular_file(target_)) fail("it exists and is not a regular file");
  } catch (const fs::filesystem_error& error) {
    fail(error.code().message());
  }
  temporary_ = hidden_name_beside(target_);
  backup_ = hidden_name_beside(target_);
  stream_ = std::fopen(temporary_.c_str(), "wbx");
  check(stream_ != nullptr);
}

OutputFile::~OutputFile() {
  if (stream_) std::fclose(stream_);
  std::error_code ignored;
  fs::remove(temporary_, ignored);
  fs::remove(backup_, ignored);
}

void OutputFile::write(std::span<const u8> bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
}

void OutputFile::write(std::string_view text) {
  write({reinterpret_cast<const u8*>(text.data()), text.size()});
}

u64 OutputFile::position() const { return ftello(stream_); }

void OutputFile::seek(u64 position) { check(fseeko(stream_, off_t(position), SEEK_SET) == 0); }

void OutputFile::close() {
  // A library may have swallowed the exception of an earlier write.
  if (std::ferror(stream_)) fail("a write failed; the disk may be full");
  check(std::fclose(std::exchange(stream_, nullptr)) == 0);
}

void OutputFile::put_in_place() {
  std::error_code error;
  if (replaces_another_) {
    // Not every file system has permissions and hard links, and the write can do without them.
    fs::permissions(temporary_, fs::status(target_, error).permissions(), error);
    fs::create_hard_link(target_, backup_, error);
  }
  fs::rename(temporary_, target_, error);
  if (error) fail(error.message());
}

void OutputFile::take_back() noexcept {
  std::error_code ignored;
  if (replaces_another_)
    fs::rename(backup_, target_, ignored);
  else
    fs::remove(target_, ignored);
}

void OutputFile::fail(const std::string& cause) const {
  throw FileError(fmt::format("{}: cannot write: {}", path_.string(), cause));
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) fail(std::generic_category().message(errno));
}

OutputFile& OutputSet::add(const fs::path& path) {
  std::list<OutputFile> added;
  OutputFile& file = added.emplace_back(path);
  for (const OutputFile& other : files_)
    if (other.target_ == file.target_)
      throw UsageError(fmt::format("{}: two outputs would go to this one file", path.string()));
  files_.splice(files_.end(), added);
  return file;
}

void OutputSet::commit() {
  for (OutputFile& file : files_) file.close();
  for (auto file = files_.begin(); file != files_.end(); ++file) {
    try {
      file->put_in_place();
    } catch (const FileError&) {
      while (file != files_.begin()) (--file)->take_back();
      throw;
    }
  }
  files_.clear();
}

}  // namespace twinlight
