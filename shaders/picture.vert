#version 330 core
// One triangle that covers the viewport.

out vec2 place;  // from (0, 0) at the top left to (1, 1)

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0);
}
