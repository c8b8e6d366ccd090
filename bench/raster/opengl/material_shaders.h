// The glTF material in GLSL. Each capital name is defined as 0 or 1, so a variant does only its own work.
#pragma once

namespace twinlight::bench {

inline constexpr const char* kMaterialVertexShader = R"(
uniform mat4 world_to_clip;
layout(location = 0) in vec3 given_position;
invariant gl_Position;  // the pass after a depth pre-pass tests for equal depth
#if LIT
out vec3 position;
#endif
#if NORMALS
layout(location = 1) in vec3 given_normal;
out vec3 normal;
#endif
#if NORMAL_MAP
layout(location = 2) in vec4 given_tangent;
out vec4 tangent;
#endif
#if COLOR_MAP || NORMAL_MAP || ROUGHNESS_MAP
layout(location = 3) in vec2 given_uv;
out vec2 uv;
#endif

void main() {
  gl_Position = world_to_clip * vec4(given_position, 1.0);
#if LIT
  position = given_position;
#endif
#if NORMALS
  normal = given_normal;
#endif
#if NORMAL_MAP
  tangent = given_tangent;
#endif
#if COLOR_MAP || NORMAL_MAP || ROUGHNESS_MAP
  uv = given_uv;
#endif
})";

inline constexpr const char* kMaterialFragmentShader = R"(
uniform vec4 base_color;
uniform vec4 factors;  // metallic, roughness, normal scale, alpha cutoff
uniform vec3 eye, to_sun, sun_intensity, irradiance[9];
layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D normal_map;
layout(binding = 2) uniform sampler2D roughness_map;
layout(binding = 3) uniform sampler2D albedo_table;
layout(binding = 4) uniform samplerCube prefiltered;
#if NORMALS
in vec3 normal;
#endif
#if NORMAL_MAP
in vec4 tangent;
#endif
#if COLOR_MAP || NORMAL_MAP || ROUGHNESS_MAP
in vec2 uv;
#endif

#if LIT
in vec3 position;
layout(location = 0) out vec4 color;
const float kPi = 3.14159265;

vec3 shading_normal(vec3 v) {
#if NORMALS
  vec3 n = normalize(normal);
#if NORMAL_MAP
  vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0, t = normalize(tangent.xyz);
  n = normalize((t * bump.x + cross(n, t) * (bump.y * tangent.w)) * factors.z + n * bump.z);
#endif
  return gl_FrontFacing ? n : -n;
#else
  vec3 n = normalize(cross(dFdx(position), dFdy(position)));
  return dot(n, v) < 0.0 ? -n : n;
#endif
}

vec3 diffuse_light(vec3 n) {
  return irradiance[0] + irradiance[1] * n.x + irradiance[2] * n.y + irradiance[3] * n.z +
         irradiance[4] * (n.x * n.y) + irradiance[5] * (n.y * n.z) + irradiance[6] * (n.z * n.x) +
         irradiance[7] * (3.0 * n.z * n.z - 1.0) + irradiance[8] * (n.x * n.x - n.y * n.y);
}

vec3 shade(vec3 base, float metallic, float roughness) {
  vec3 v = normalize(eye - position), n = shading_normal(v);
  float nv = max(dot(n, v), 1e-4), alpha = max(roughness * roughness, 1e-3);
  vec2 albedo = textureLod(albedo_table, vec2(nv, roughness), 0.0).xy;
  vec3 f0 = mix(vec3(0.04), base, metallic);
  vec3 gain = 1.0 + f0 * (1.0 / (albedo.x + albedo.y) - 1.0);
  vec3 diffuse = base * ((1.0 - metallic) * (1.0 - 0.04 * albedo.x - albedo.y));
  vec3 peak = mix(n, reflect(-v, n), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
  vec3 specular = textureLod(prefiltered, peak, roughness * ROUGHEST_LEVEL).rgb;
  vec3 light = diffuse * diffuse_light(n) + (f0 * albedo.x + albedo.y) * gain * specular;
#if SUN
  vec3 h = normalize(v + to_sun);
  float nl = max(dot(n, to_sun), 0.0), nh = dot(n, h), a2 = alpha * alpha, m = 1.0 - dot(v, h);
  float d = nh * nh * (a2 - 1.0) + 1.0;
  float smith = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
  vec3 fresnel = mix(f0, vec3(1.0), (m * m) * (m * m) * m) * gain;
  light += sun_intensity * (nl / kPi) * (diffuse + fresnel * (0.5 * a2 / (d * d * smith)));
#endif
  return light;
}

// Khronos PBR Neutral.
vec3 tone_mapped(vec3 c) {
  float darkest = min(c.r, min(c.g, c.b));
  c -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
  float peak = max(c.r, max(c.g, c.b));
  if (peak < 0.76) return c;
  float new_peak = 1.0 - 0.0576 / (peak - 0.52);
  return mix(vec3(new_peak), c * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}
#endif

void main() {
  vec4 base = base_color;
#if COLOR_MAP
  base *= texture(color_map, uv);
#endif
#if LIT
  vec2 surface = factors.xy;
#if ROUGHNESS_MAP
  surface *= texture(roughness_map, uv).bg;
#endif
  color = vec4(tone_mapped(shade(base.rgb, surface.x, surface.y)), 1.0);
#endif
#if MASK
  if (base.a < factors.w) discard;  // last, since derivatives are undefined after it
#endif
})";

}  // namespace twinlight::bench
