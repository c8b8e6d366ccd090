#include <tbb/info.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "compute/device_info.h"

namespace twinlight {
namespace {

std::string cpuinfo_field(const std::string& key) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);)
    if (const size_t colon = line.find(": "); line.starts_with(key) && colon != std::string::npos)
      return line.substr(colon + 2);
  return {};
}

std::string best_instruction_set() {
#ifdef TWINLIGHT_HAS_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
    return "avx2";
#endif
  return "portable";
}

}  // namespace

DeviceInfo query_cpu() {
  DeviceInfo cpu;
  cpu.name = cpuinfo_field("model name");
  if (cpu.name.empty()) cpu.name = "CPU";
  cpu.architecture = best_instruction_set();
  cpu.processors = tbb::info::default_concurrency();
  cpu.memory_bytes = u64(sysconf(_SC_PHYS_PAGES)) * u64(sysconf(_SC_PAGESIZE));
  cpu.clock_mhz = int(std::strtol(cpuinfo_field("cpu MHz").c_str(), nullptr, 10));
  return cpu;
}

}  // namespace twinlight
