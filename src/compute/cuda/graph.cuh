// Launches that overlap, and that are recorded once and then replayed with one call.
#pragma once

#include "compute/cuda/check.cuh"

namespace twinlight {

// Programmatic dependent launch lets a kernel start while the one before it still runs. It needs sm_90.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// The kernel must call wait_for_previous_kernel() before it touches what that one writes.
template <class... Parameters>
void launch_early(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream,
                  const auto&... arguments) {
  // Asks the kernel, not the GPU: older PTX also runs on a new GPU, and does not wait.
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, kernel));
  cudaLaunchAttribute overlap = {.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = attributes.ptxVersion >= 90;
  const cudaLaunchConfig_t config = {grid, block, 0, stream, &overlap, 1};
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

/// Later work on `waiter` starts after the work so far on `awaited`.
inline void wait_for(cudaStream_t waiter, cudaStream_t awaited) {
  const Event event = make_event(cudaEventDisableTiming);
  check(cudaEventRecord(event.get(), awaited));
  check(cudaStreamWaitEvent(waiter, event.get()));
}

class Graph {
 public:
  /// Records what `launch` puts on `trunk`, and on streams that it forks from there and joins again.
  template <class Launch>
  Graph(cudaStream_t trunk, Launch launch) {
    check(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeThreadLocal));
    cudaGraph_t recorded = nullptr;
    try {
      launch();
      check(cudaGetLastError());
    } catch (...) {
      if (cudaStreamEndCapture(trunk, &recorded) == cudaSuccess) cudaGraphDestroy(recorded);
      throw;
    }
    check(cudaStreamEndCapture(trunk, &recorded));
    const Owned<cudaGraph_t, cudaGraphDestroy> owner(recorded);
    cudaGraphExec_t graph = nullptr;
    check(cudaGraphInstantiate(&graph, recorded, cudaGraphInstantiateFlagUseNodePriority));
    graph_.reset(graph);
  }

  void launch(cudaStream_t stream) const { check(cudaGraphLaunch(graph_.get(), stream)); }

 private:
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

}  // namespace twinlight
