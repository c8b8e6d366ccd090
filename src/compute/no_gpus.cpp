// Takes the place of query_gpus.cu and gpu_lender.cu in a build without CUDA.
#include "compute/device_info.h"
#include "compute/lender.h"
#include "core/error.h"

namespace twinlight {

std::vector<DeviceInfo> query_gpus() {
  DeviceInfo gpu;
  gpu.kind = DeviceKind::cuda;
  gpu.problem = "this build has no CUDA support; install the CUDA Toolkit and build again";
  return {gpu};
}

std::unique_ptr<Lender> make_gpu_lender(int /*index*/) { throw DeviceError(query_gpus()[0].problem); }

}  // namespace twinlight
