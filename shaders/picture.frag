#version 330 core
// Shows a pass straight from the buffer that the renderer wrote, stretched if it is a draft.

const int kColor = 0, kDepth = 1, kNormal = 2, kPosition = 3, kAlbedo = 4, kLabel = 5;
const vec3 kBackdrop = vec3(38.0, 41.0, 48.0) / 255.0;

uniform usamplerBuffer words;
uniform ivec2 size;
uniform bool is_stretched;
uniform int meaning;
uniform float middle_depth;  // shows as mid-grey
uniform vec3 scene_low;
uniform float scene_size;

in vec2 place;
out vec4 color;

uint word(int index) { return texelFetch(words, index).x; }
vec3 floats(int pixel) { return uintBitsToFloat(uvec3(word(3 * pixel), word(3 * pixel + 1), word(3 * pixel + 2))); }

vec3 shown(ivec2 at) {
  at = clamp(at, ivec2(0), size - 1);
  int pixel = at.y * size.x + at.x;
  if (meaning == kColor) {
    vec4 own = vec4(uvec4(word(pixel)) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    return mix(kBackdrop, own.rgb, own.a);
  }
  if (meaning == kDepth || meaning == kLabel) {
    if (word(pixel) == 0u) return kBackdrop;
    if (meaning == kDepth) return vec3(1.0 / (1.0 + pow(uintBitsToFloat(word(pixel)) / middle_depth, 3.0)));
    // Steps of the golden ratio keep neighbouring numbers apart.
    float turns = float(word(pixel) * 0x9e3779b9u) / 4294967296.0;
    return 0.6 + 0.4 * cos(6.2831853 * (turns + vec3(0.0, 1.0, 2.0) / 3.0));
  }
  vec3 value = floats(pixel);
  if (value == vec3(0.0)) return kBackdrop;
  if (meaning == kAlbedo) return mix(12.92 * value, 1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, value));
  return meaning == kNormal ? 0.5 * value + 0.5 : (value - scene_low) / scene_size;
}

void main() {
  vec2 at = place * vec2(size);
  if (!is_stretched) {
    color = vec4(shown(ivec2(at)), 1.0);
    return;
  }
  ivec2 corner = ivec2(floor(at - 0.5));
  vec2 share = fract(at - 0.5);
  color = vec4(mix(mix(shown(corner), shown(corner + ivec2(1, 0)), share.x),
                   mix(shown(corner + ivec2(0, 1)), shown(corner + ivec2(1, 1)), share.x), share.y), 1.0);
}
