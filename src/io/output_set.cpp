#include "io/output_set.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <random>
#include <utility>

#include "core/error.h"

namespace twinlight {
namespace fs = std::filesystem;
namespace {

std::atomic<int> open_sets = 0;
std::atomic<bool> is_cancelled = false;

// Random, because processes on several machines may share the folder.
fs::path hidden_name_beside(const fs::path& path) {
  std::random_device random;
  return path.parent_path() / fmt::format(".twinlight-{:08x}{:08x}.tmp", random(), random());
}

void create_folder(const fs::path& folder, std::vector<fs::path>& new_folders) {
  if (fs::exists(folder)) return;
  create_folder(folder.parent_path(), new_folders);
  if (fs::create_directory(folder)) new_folders.push_back(folder);
}

}  // namespace

OutputFile::OutputFile(fs::path given, std::vector<fs::path>& new_folders) : ByteSink(std::move(given)) {
  check_not_cancelled();
  try {
    target_ = fs::weakly_canonical(fs::absolute(path()));
    create_folder(target_.parent_path(), new_folders);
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

void OutputFile::put(ByteSpan bytes) {
  check_not_cancelled();
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
}

u64 OutputFile::position() const { return ftello(stream_); }

void OutputFile::seek(u64 position) { check(fseeko(stream_, off_t(position), SEEK_SET) == 0); }

void OutputFile::close() {
  check_not_cancelled();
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

void OutputFile::fail(const std::string& cause) const { throw WriteError(path(), cause); }

void OutputFile::check(bool succeeded) const {
  if (!succeeded) fail(std::generic_category().message(errno));
}

void OutputFile::check_not_cancelled() const {
  if (is_cancelled) fail("interrupted");
}

OutputSet::OutputSet() { ++open_sets; }

OutputSet::~OutputSet() {
  files_.clear();
  // A folder that another process has put something into stays.
  std::for_each(new_folders_.rbegin(), new_folders_.rend(),
                [](const fs::path& folder) { rmdir(folder.c_str()); });
  --open_sets;
}

bool OutputSet::cancel_all() noexcept {
  is_cancelled = true;
  return open_sets > 0;
}

OutputFile& OutputSet::add(const fs::path& path) { return files_.emplace_back(path, new_folders_); }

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
  new_folders_.clear();
}

}  // namespace twinlight
