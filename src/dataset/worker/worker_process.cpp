#include "dataset/worker/worker_process.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "compute/device_info.h"
#include "dataset/worker/messages.h"

namespace twinlight::dataset {

WorkerProcess::WorkerProcess(const std::vector<std::string>& command) {
  const auto check = [](int error) {
    if (error != 0) throw DeviceError("cannot start a worker: " + std::generic_category().message(error));
  };
  int ends[2];
  check(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno);
  socket_ = Descriptor(ends[0]);
  const Descriptor other_end(ends[1]);
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, other_end.get(), kWorkerSocket);
  const int error = posix_spawn(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  check(error);
}

u64 WorkerProcess::resident_bytes() const {
  u64 mapped = 0, resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id_)) >> mapped >> resident;
  return resident * getpagesize();
}

std::string WorkerProcess::stop() {
  const pid_t id = std::exchange(id_, 0);
  if (id == 0) return {};
  kill(id, SIGKILL);
  int status = 0;
  waitpid(id, &status, 0);
  if (!WIFSIGNALED(status)) return fmt::format("the worker ended with the code {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGKILL) return "the worker was killed, probably for lack of memory";
  return fmt::format("the worker crashed: {}", strsignal(WTERMSIG(status)));
}

u64 usable_memory_bytes() {
  u64 least = query_cpu().memory_bytes;
  // A job's limit may be on any group above its own. Lines are as 0::/group or, in version 1,
  // 4:memory:/group.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string number, controllers, name;
       getline(groups, number, ':') && getline(groups, controllers, ':') && getline(groups, name);) {
    std::filesystem::path folder = "/sys/fs/cgroup/" + controllers;
    for (const std::filesystem::path& step : std::filesystem::path("." + name)) {
      folder /= step;
      if (u64 bytes = 0;
          std::ifstream(folder / (controllers.empty() ? "memory.max" : "memory.limit_in_bytes")) >> bytes)
        least = std::min(least, bytes);
    }
  }
  return least;
}

}  // namespace twinlight::dataset
