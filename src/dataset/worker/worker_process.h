// A worker, as its batch sees it.
#pragma once

#include <sys/types.h>

#include <vector>

#include "dataset/store/plain_file.h"

namespace twinlight::dataset {

class WorkerProcess {
 public:
  /// It is spawned and not forked, since neither CUDA nor TBB survives a fork. The first word is the
  /// program's path. Throws DeviceError.
  explicit WorkerProcess(const std::vector<std::string>& command);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() { stop(); }

  int socket() const { return socket_.get(); }
  u64 resident_bytes() const;

  /// Kills it unless it has ended, and tells how it did end.
  std::string stop();

 private:
  pid_t id_ = 0;
  Descriptor socket_;
};

/// Of the machine, or of the container if that has less.
u64 usable_memory_bytes();

}  // namespace twinlight::dataset
