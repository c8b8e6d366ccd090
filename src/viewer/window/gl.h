// OpenGL's contexts and programs.
#pragma once

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <filesystem>
#include <memory>

#include "render/settings.h"

namespace twinlight::viewer {

/// GLFW, for as long as this lives. Throws DeviceError, which suggests rendering the input to a file.
class Screen {
 public:
  explicit Screen(std::filesystem::path input);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  using Window = std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)>;
  /// Its context becomes this thread's.
  Window open_window(Size size) const;
  /// One that shares its objects, for another thread.
  Window context_beside(const Window& window) const;

 private:
  [[noreturn]] void fail(std::string_view what) const;

  std::filesystem::path input_;
};

/// It lives as long as the context does.
GLuint link_program(const char* vertex_text, const char* fragment_text);

}  // namespace twinlight::viewer
