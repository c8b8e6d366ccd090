#include "viewer/window/gl.h"

#define GLAD_GL_IMPLEMENTATION
#include <fmt/core.h>
#include <glad/gl.h>  // NOLINT(readability-duplicate-include): now with its definitions

#include "viewer/no_display.h"

namespace twinlight::viewer {

Screen::Screen(std::filesystem::path input) : input_(std::move(input)) {
  if (!glfwInit()) fail("there is no display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
}

Screen::~Screen() { glfwTerminate(); }

void Screen::fail(std::string_view what) const {
  const char* cause = nullptr;
  glfwGetError(&cause);
  fail_without_display(input_, fmt::format("{} ({})", what, cause ? cause : "for no known reason"));
}

Screen::Window Screen::open_window(Size size) const {
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, true);
  Window window(glfwCreateWindow(size.width, size.height, "twinlight", nullptr, nullptr), glfwDestroyWindow);
  if (window) glfwMakeContextCurrent(window.get());
  if (!window || !gladLoadGL(glfwGetProcAddress)) fail("the display has no OpenGL 3.3");
  return window;
}

Screen::Window Screen::context_beside(const Window& window) const {
  glfwWindowHint(GLFW_VISIBLE, false);
  Window hidden(glfwCreateWindow(1, 1, "", nullptr, window.get()), glfwDestroyWindow);
  if (!hidden) fail("the display has no second OpenGL context");
  return hidden;
}

GLuint link_program(const char* vertex_text, const char* fragment_text) {
  const GLuint program = glCreateProgram();
  for (const auto& [kind, text] :
       {std::pair{GL_VERTEX_SHADER, vertex_text}, {GL_FRAGMENT_SHADER, fragment_text}}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint is_linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (is_linked) return program;
  char log[1024] = {};
  glGetProgramInfoLog(program, sizeof log, nullptr, log);
  throw DeviceError(fmt::format("the display's driver refuses a shader: {}", log));
}

}  // namespace twinlight::viewer
