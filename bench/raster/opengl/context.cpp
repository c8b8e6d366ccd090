#include "opengl/context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <cstdlib>
#include <cstring>

#include "core/error.h"

namespace twinlight::bench {
namespace {

void require(bool holds, const char* step) {
  if (!holds) throw DeviceError(fmt::format("EGL failed at {} with error {:#x}", step, eglGetError()));
}

template <class Function>
Function extension(const char* name) {
  const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
  require(function, name);
  return function;
}

EGLDeviceEXT find_device(const DeviceInfo& wanted) {
  constexpr int kMostDevices = 64;
  EGLDeviceEXT devices[kMostDevices];
  EGLint count = 0;
  require(extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(kMostDevices, devices, &count),
          "listing devices");
  const auto describe = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  const char* mark = wanted.kind == DeviceKind::cuda ? "EGL_NV_device_cuda" : "EGL_MESA_device_software";
  for (int i = 0, matches = 0; i < count; ++i) {
    const char* extensions = describe(devices[i], EGL_EXTENSIONS);
    if (extensions && std::strstr(extensions, mark) && matches++ == wanted.index) return devices[i];
  }
  throw DeviceError(fmt::format("EGL lists no device with {} for {}", mark, wanted.id()));
}

}  // namespace

Context::Context(const DeviceInfo& device, int threads) {
  if (device.kind == DeviceKind::cpu) setenv("LP_NUM_THREADS", std::to_string(threads).c_str(), 1);
  display_.reset(extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(
      EGL_PLATFORM_DEVICE_EXT, find_device(device), nullptr));
  EGLDisplay display = display_.get();
  require(eglInitialize(display, nullptr, nullptr), "eglInitialize");
  require(eglBindAPI(EGL_OPENGL_API), "eglBindAPI");

  const EGLint needs[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  require(eglChooseConfig(display, needs, &config, 1, &count) && count == 1, "eglChooseConfig");

  // The profile is the core one by default.
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
  require(context, "eglCreateContext");
  require(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "eglMakeCurrent");
}

void Context::Terminate::operator()(void* display) const {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
}

}  // namespace twinlight::bench
