// Makes OpenGL's objects, and deletes them together.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <functional>
#include <string>
#include <vector>

#include "core/math.h"

namespace twinlight::bench {

/// A colour texture with a depth buffer.
struct Target {
  GLuint framebuffer, color;

  /// The first rows and columns, at four bytes a pixel.
  std::vector<u32> read(int width, int height, GLenum format, GLenum type) const;
  /// To the far end, which is 0.
  void clear_depth() const;
};

class Objects {
 public:
  Objects() = default;
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects();

  GLuint texture(GLenum kind, GLenum format, int width, int height, int levels = 1);
  GLuint timer();

  /// Is bound on return.
  Target target(GLenum format, int width, int height);

  /// Both shaders start with `defines`.
  GLuint program(const std::string& defines, const char* vertex, const char* fragment);

  /// Is bound on return.
  GLuint vertex_array(const std::vector<u32>& indices);

  /// Feeds a vector of floats to the bound vertex array, or the four columns of a matrix to four locations.
  template <class T>
  void attribute(GLuint location, const std::vector<T>& values, bool per_instance = false) {
    attribute(location, buffer(values.data(), values.size() * sizeof(T)), sizeof(T) / sizeof(float),
              per_instance);
  }

 private:
  GLuint buffer(const void* data, size_t bytes);
  static void attribute(GLuint location, GLuint buffer, int floats, bool per_instance);

  std::vector<std::function<void()>> deleters_;
};

/// Throws DeviceError if any call since the last check has failed.
void check_errors(const char* work);

}  // namespace twinlight::bench
