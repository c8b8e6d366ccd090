#include <cuda_runtime.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "compute/cuda/check.cuh"
#include "compute/device_info.h"

namespace twinlight {
namespace {

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string why_no_gpu(cudaError_t error) {
  if (error == cudaErrorInitializationError) return kCudaAfterFork;
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  if (driver == 0) return "no NVIDIA driver is installed";
  if (error == cudaErrorInsufficientDriver)
    return "the NVIDIA driver supports CUDA " + version_text(driver) + ", and this build needs " +
           version_text(CUDART_VERSION);
  return cudaGetErrorString(error);
}

int attribute(cudaDeviceAttr which, int index) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, index));
  return value;
}

DeviceInfo describe(int index) {
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, index));
  const int capability = properties.major * 10 + properties.minor;
  // The driver compiles the code for an older architecture for any newer one.
  const int oldest_built = std::min({__CUDA_ARCH_LIST__}) / 10;

  DeviceInfo gpu;
  gpu.kind = DeviceKind::cuda;
  gpu.index = index;
  gpu.name = properties.name;
  gpu.architecture = "sm_" + std::to_string(capability);
  gpu.processors = properties.multiProcessorCount;
  gpu.memory_bytes = properties.totalGlobalMem;
  gpu.clock_mhz = attribute(cudaDevAttrClockRate, index) / 1000;
  gpu.memory_clock_mhz = attribute(cudaDevAttrMemoryClockRate, index) / 1000;
  if (capability < oldest_built)
    gpu.problem = "it is " + gpu.architecture + ", and this build needs sm_" + std::to_string(oldest_built);
  else if (attribute(cudaDevAttrComputeMode, index) == cudaComputeModeProhibited)
    gpu.problem = "its compute mode is set to prohibited";
  return gpu;
}

}  // namespace

std::vector<DeviceInfo> query_gpus() {
  int count = 0;
  // A forked process would be given its parent's count.
  static std::atomic<pid_t> starter = 0;
  const cudaError_t error =
      starter != 0 && starter != getpid() ? cudaErrorInitializationError : cudaGetDeviceCount(&count);
  if (error == cudaSuccess) starter = getpid();
  if (error != cudaSuccess || count == 0) {
    DeviceInfo absent;
    absent.kind = DeviceKind::cuda;
    absent.problem = why_no_gpu(error == cudaSuccess ? cudaErrorNoDevice : error);
    return {absent};
  }
  std::vector<DeviceInfo> gpus(count);
  for (int index = 0; index < count; ++index) gpus[index] = describe(index);
  return gpus;
}

}  // namespace twinlight
