#include <glad/gl.h>
// After glad, which stands in for the system's own header.
#include <cuda_gl_interop.h>

#include "core/error.h"
#include "viewer/window/gpu/interop.h"

namespace twinlight::viewer {
namespace {

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // or the next kernel would seem to have failed
  throw DeviceError(cudaGetErrorString(error));
}

}  // namespace

SharedBuffer::SharedBuffer(unsigned buffer, int gpu) : gpu_(gpu) {
  unsigned count = 0;
  int shown_on = -1;
  check(cudaSetDevice(gpu));
  if (cudaGLGetDevices(&count, &shown_on, 1, cudaGLDeviceListAll) != cudaSuccess) cudaGetLastError();
  if (shown_on != gpu) throw DeviceError("the window is not on this GPU");
  cudaGraphicsResource_t resource = nullptr;
  check(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard));
  resource_ = resource;
}

SharedBuffer::~SharedBuffer() {
  cudaSetDevice(gpu_);
  cudaGraphicsUnregisterResource(static_cast<cudaGraphicsResource_t>(resource_));
  cudaGetLastError();
}

void* SharedBuffer::map() {
  auto* resource = static_cast<cudaGraphicsResource_t>(resource_);
  void* memory = nullptr;
  size_t size = 0;
  check(cudaGraphicsMapResources(1, &resource));
  check(cudaGraphicsResourceGetMappedPointer(&memory, &size, resource));
  check(cudaStreamSynchronize(nullptr));  // the renderer has a stream of its own
  return memory;
}

void SharedBuffer::unmap() {
  auto* resource = static_cast<cudaGraphicsResource_t>(resource_);
  check(cudaGraphicsUnmapResources(1, &resource));
}

std::string pci_bus_of(int gpu) {
  char bus[32] = {};
  return cudaDeviceGetPCIBusId(bus, sizeof bus, gpu) == cudaSuccess ? bus : "";
}

}  // namespace twinlight::viewer
