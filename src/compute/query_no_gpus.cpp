// Takes the place of query_gpus.cu in a build without CUDA.
#include "compute/device_info.h"

namespace twinlight {

std::vector<DeviceInfo> query_gpus() {
  DeviceInfo gpu;
  gpu.kind = DeviceKind::cuda;
  gpu.problem = "this build has no CUDA support; install the CUDA Toolkit and build again";
  return {gpu};
}

}  // namespace twinlight
