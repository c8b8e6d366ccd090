// The processors that this machine offers.
#pragma once

#include <string>
#include <vector>

#include "core/portable.h"

namespace twinlight {

enum class DeviceKind : u8 { cpu, cuda };

struct DeviceInfo {
  DeviceKind kind = DeviceKind::cpu;
  int index = 0;             // among the GPUs
  std::string name;          // the maker's
  std::string architecture;  // the instruction set that kernels use, such as "avx2" or "sm_90"
  int processors = 0;        // hardware threads, or multiprocessors
  u64 memory_bytes = 0;
  int clock_mhz = 0, memory_clock_mhz = 0;  // 0 if unknown
  std::string problem;                      // why it cannot be used; empty if it can

  /// As --device spells it.
  std::string id() const { return kind == DeviceKind::cpu ? "cpu" : "cuda:" + std::to_string(index); }
};

inline constexpr const char* kCudaAfterFork =
    "CUDA cannot be used in a process that was forked after it had started; spawn the workers instead";

DeviceInfo query_cpu();

/// Never empty: where there is no GPU, driver or CUDA build, the one entry's `problem` says so.
std::vector<DeviceInfo> query_gpus();

}  // namespace twinlight
