// For a build without CUDA.
#include "core/error.h"
#include "viewer/window/gpu/interop.h"

namespace twinlight::viewer {

SharedBuffer::SharedBuffer(unsigned /*buffer*/, int gpu) : gpu_(gpu) {
  throw DeviceError("this build has no CUDA");
}
SharedBuffer::~SharedBuffer() = default;
void* SharedBuffer::map() { return resource_; }
void SharedBuffer::unmap() {}
std::string pci_bus_of(int /*gpu*/) { return ""; }

}  // namespace twinlight::viewer
