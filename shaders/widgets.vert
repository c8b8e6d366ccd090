#version 330 core
// Dear ImGui's vertices, in pixels from the top left.

uniform vec2 size;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 corner_uv;
layout(location = 2) in vec4 corner_tint;
out vec2 uv;
out vec4 tint;

void main() {
  uv = corner_uv;
  tint = corner_tint;
  gl_Position = vec4((2.0 * position / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
