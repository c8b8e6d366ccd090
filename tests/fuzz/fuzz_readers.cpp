// libFuzzer's entry to each of our parsers: fuzz_readers --reader=NAME [libFuzzer's options] CORPUS
#include <fmt/core.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "io/assimp/check_file.h"
#include "io/decode_image.h"
#include "io/load_scene.h"
#include "io/pictures/hdr.h"
#include "io/pictures/npy.h"
#include "io/pictures/png_reader.h"
#include "io/table_rows.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;
using Reader = void (*)(ByteSpan);

// Holds the input, and a model and a picture for it to name.
class Folder {
 public:
  Folder() {
    fs::create_directories(path_);
    write(
        "a.obj",
        as_bytes("mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1"));
    write("a.hdr", as_bytes("#?\n\n-Y 1 +X 2\nabc\x80xyz\x81"));
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  void write(const char* name, ByteSpan bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << as_text(bytes);
  }
  fs::path operator/(const char* name) const { return path_ / name; }

 private:
  fs::path path_ = fs::temp_directory_path() / fmt::format("twinlight-fuzz-{}", getpid());
};

void load(ByteSpan bytes, const char* name, const char* model = nullptr) {
  static const Folder folder;
  folder.write(name, bytes);
  load_input(folder / (model ? model : name), {}, {}, Faults::all);
}

Reader reader_named(std::string_view name) {
  const std::map<std::string_view, Reader> readers = {
      {"gltf", [](ByteSpan bytes) { load(bytes, "input.gltf"); }},
      {"glb", [](ByteSpan bytes) { load(bytes, "input.glb"); }},
      {"obj", [](ByteSpan bytes) { load(bytes, "input.obj"); }},
      {"mtl", [](ByteSpan bytes) { load(bytes, "a.mtl", "a.obj"); }},
      {"ply", [](ByteSpan bytes) { load(bytes, "input.ply"); }},
      {"stl", [](ByteSpan bytes) { load(bytes, "input.stl"); }},
      {"toml", [](ByteSpan bytes) { load(bytes, "input.toml"); }},
      {"dae", assimp::check_collada},
      {"fbx", assimp::check_fbx},
      {"png", [](ByteSpan bytes) { read_plain_png(bytes); }},
      {"hdr", [](ByteSpan bytes) { read_hdr(bytes); }},
      {"npy", [](ByteSpan bytes) { read_npy(bytes); }},
      {"csv", [](ByteSpan bytes) {
         table_rows(as_text(bytes), ',');
         table_rows(as_text(bytes), '\n');
       }}};
  const auto found = readers.find(name);
  return found == readers.end() ? nullptr : found->second;
}

Reader chosen =
    nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables): libFuzzer has no context

}  // namespace
}  // namespace twinlight

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer sets these
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view kOption = "--reader=";
  for (const std::string_view argument : std::span(*arguments, *count))
    if (argument.starts_with(kOption))
      twinlight::chosen = twinlight::reader_named(argument.substr(kOption.size()));
  if (twinlight::chosen) return 0;
  fmt::print(stderr, "error: --reader= must give a file's ending, such as obj\n");
  std::_Exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  // Coverage must not depend on which thread takes a task.
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  twinlight::chosen({bytes, size});
  return 0;
} catch (const twinlight::FileError&) {
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
