#include "opengl/objects.h"

#include <fmt/core.h>

#include "core/error.h"

namespace twinlight::bench {
namespace {

// An info log if the step failed. Shaders and programs are asked in the same way.
void check_step(GLuint name, GLenum status, PFNGLGETSHADERIVPROC query, PFNGLGETSHADERINFOLOGPROC read_log) {
  GLint has_worked = 0;
  query(name, status, &has_worked);
  if (has_worked) return;
  char log[2048] = {};
  read_log(name, sizeof log, nullptr, log);
  throw DeviceError(fmt::format("OpenGL refused a shader: {}", log));
}

void attach_shader(GLuint program, GLenum stage, const std::string& defines, const char* body) {
  const GLuint shader = glCreateShader(stage);
  const char* parts[] = {"#version 450 core\n", defines.c_str(), body};
  glShaderSource(shader, 3, parts, nullptr);
  glCompileShader(shader);
  check_step(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

std::vector<u32> Target::read(int width, int height, GLenum format, GLenum type) const {
  std::vector<u32> pixels(size_t(width) * height);
  glGetTextureSubImage(color, 0, 0, 0, 0, width, height, 1, format, type,
                       GLsizei(pixels.size() * sizeof(u32)), pixels.data());
  return pixels;
}

void Target::clear_depth() const {
  const float farthest = 0;
  glDepthMask(GL_TRUE);
  glDepthFunc(GL_GREATER);
  glClearNamedFramebufferfv(framebuffer, GL_DEPTH, 0, &farthest);
}

Objects::~Objects() {
  glUseProgram(0);
  for (const auto& deleter : deleters_) deleter();
}

GLuint Objects::texture(GLenum kind, GLenum format, int width, int height, int levels) {
  GLuint name = 0;
  glCreateTextures(kind, 1, &name);
  deleters_.emplace_back([name] { glDeleteTextures(1, &name); });
  glTextureStorage2D(name, levels, format, width, height);
  return name;
}

GLuint Objects::timer() {
  GLuint name = 0;
  glGenQueries(1, &name);
  deleters_.emplace_back([name] { glDeleteQueries(1, &name); });
  return name;
}

Target Objects::target(GLenum format, int width, int height) {
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  deleters_.emplace_back([name] { glDeleteFramebuffers(1, &name); });
  const GLuint color = texture(GL_TEXTURE_2D, format, width, height);
  glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, color, 0);
  glNamedFramebufferTexture(name, GL_DEPTH_ATTACHMENT,
                            texture(GL_TEXTURE_2D, GL_DEPTH_COMPONENT32F, width, height), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glViewport(0, 0, width, height);
  return {name, color};
}

GLuint Objects::program(const std::string& defines, const char* vertex, const char* fragment) {
  const GLuint name = glCreateProgram();
  deleters_.emplace_back([name] { glDeleteProgram(name); });
  attach_shader(name, GL_VERTEX_SHADER, defines, vertex);
  attach_shader(name, GL_FRAGMENT_SHADER, defines, fragment);
  glLinkProgram(name);
  check_step(name, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
  return name;
}

GLuint Objects::vertex_array(const std::vector<u32>& indices) {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  deleters_.emplace_back([name] { glDeleteVertexArrays(1, &name); });
  glBindVertexArray(name);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer(indices.data(), indices.size() * sizeof(u32)));
  return name;
}

GLuint Objects::buffer(const void* data, size_t bytes) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  deleters_.emplace_back([name] { glDeleteBuffers(1, &name); });
  glNamedBufferStorage(name, GLsizeiptr(bytes), data, 0);
  return name;
}

void Objects::attribute(GLuint location, GLuint buffer, int floats, bool per_instance) {
  glBindVertexBuffer(location, buffer, 0, GLsizei(floats * sizeof(float)));
  glVertexBindingDivisor(location, per_instance);
  for (int first = 0; first < floats; first += 4) {
    const GLuint column = location + first / 4;
    glEnableVertexAttribArray(column);
    glVertexAttribFormat(column, min_of(floats, 4), GL_FLOAT, GL_FALSE, GLuint(first * sizeof(float)));
    glVertexAttribBinding(column, location);
  }
}

void check_errors(const char* work) {
  if (const GLenum error = glGetError())
    throw DeviceError(fmt::format("OpenGL failed while {} with error {:#x}", work, error));
}

}  // namespace twinlight::bench
