#include <sys/resource.h>

#include <csignal>

#include "io/write_picture.h"
#include "scratch.h"

namespace twinlight::test {
namespace {

// Makes writes fail as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit = {bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace

TEST_CASE("files appear on commit, in new folders and through links") {
  const Scratch scratch;
  fs::create_symlink(scratch.write("old", "before"), scratch / "link");
  OutputSet outputs;
  outputs.add_text(scratch / "a/b/new", "one");
  outputs.add_text(scratch / "link", "two");
  CHECK_FILE_ERROR(outputs.add(scratch / "a"), "not a regular file");
  CHECK_FILE_ERROR(outputs.add(scratch / "old/inside"), "cannot write");
  CHECK(!fs::exists(scratch / "a/b/new"));
  outputs.commit();
  CHECK(content_of(scratch / "a/b/new") == "one");
  CHECK(content_of(scratch / "old") == "two");
  CHECK(scratch.entry_count() == 3);
}

TEST_CASE("a failed rename takes back the files before it") {
  const Scratch scratch;
  {
    OutputSet outputs;
    outputs.add_text(scratch.write("old", "before"), "after");
    outputs.add_text(scratch / "new/folders/a", "after");
    outputs.add_text(scratch / "blocked", "after");
    fs::create_directory(scratch / "blocked");
    CHECK_FILE_ERROR(outputs.commit(), "blocked: cannot write");
  }
  CHECK(content_of(scratch / "old") == "before");
  CHECK(scratch.entry_count() == 2);
}

TEST_CASE("a full disk leaves nothing new, and the old file whole") {
  std::vector<float> colors(size_t(300) * 300 * 3);
  for (size_t i = 0; i < colors.size(); ++i) colors[i] = std::sin(float(i * i % 1009));
  for (const char* name : {"a.png", "a.jpg", "a.exr", "a.npy"})
    for (const int side : {12, 300}) {
      const Scratch scratch;
      const PictureFile files[] = {
          {scratch / "small.npy", Encoding::raw, {1, 1, 3, ChannelType::float32, colors.data()}},
          {scratch.write(name, "before"),
           Encoding::linear_color,
           {side, side, 3, ChannelType::float32, colors.data()}}};
      const auto write = [&] {
        const FileSizeLimit limit(200);
        write_pictures(files);
      };
      CHECK_FILE_ERROR(write(), std::string(name).append(": cannot write").c_str());
      CHECK(content_of(scratch / name) == "before");
      CHECK(scratch.entry_count() == 1);
    }
}

}  // namespace twinlight::test
