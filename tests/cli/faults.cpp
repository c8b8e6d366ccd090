// Preloaded, it makes a program misbehave on files with certain names, as a faulty decoder or a full disk
// would.
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace {

[[noreturn]] void take_memory() {
  constexpr size_t kBlockBytes = 16 << 20, kMostBlocks = 256;
  std::vector<std::string> blocks;
  while (blocks.size() < kMostBlocks) blocks.emplace_back(kBlockBytes, 'x');
  std::_Exit(blocks.back().back());
}

bool is_on_the_full_disk(int file) {
  const char* part_of_name = std::getenv("FULL_DISK_AT");
  char path[4096] = {};
  return part_of_name &&
         readlink(("/proc/self/fd/" + std::to_string(file)).c_str(), path, sizeof path - 1) > 0 &&
         std::strstr(path, part_of_name);
}

}  // namespace

// This is how a stream opens its file.
extern "C" FILE* fopen64(const char* path, const char* mode) {
  if (std::strstr(path, "crashes.")) (void)std::raise(SIGSEGV);
  if (std::strstr(path, "swells.")) take_memory();
  while (std::strstr(path, "hangs.")) pause();
  return reinterpret_cast<decltype(&fopen64)>(dlsym(RTLD_NEXT, "fopen64"))(path, mode);
}

extern "C" ssize_t write(int file, const void* bytes, size_t count) {
  if (is_on_the_full_disk(file)) {
    errno = ENOSPC;
    return -1;
  }
  return reinterpret_cast<decltype(&write)>(dlsym(RTLD_NEXT, "write"))(file, bytes, count);
}
