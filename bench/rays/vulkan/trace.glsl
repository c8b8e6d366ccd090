// The three stages of the pipeline. Each is compiled with its own name defined.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_ray_flags_primitive_culling : require
#extension GL_EXT_ray_tracing : require

layout(constant_id = 0) const bool kIsShadow = false;

const uint kNone = ~0u;

struct Ray {
  vec4 origin_and_t_max;
  vec4 direction_and_tag;
};

layout(buffer_reference, buffer_reference_align = 16) restrict readonly buffer Rays { Ray at[]; };
// A hit is the bits of t, u and v, then the id.
layout(buffer_reference, buffer_reference_align = 16) restrict writeonly buffer Hits { uvec4 at[]; };

layout(push_constant) uniform Job {
  uvec2 top_level;
  Rays rays;
  Hits hits;
  uint count;
};

// A launch is one row, or else tiles of 8 x 4 that each take 32 rays in a run.
uint ray_index() {
  const uvec2 id = gl_LaunchIDEXT.xy;
  if (gl_LaunchSizeEXT.y == 1) return id.x;
  return id.y / 4 * 4 * gl_LaunchSizeEXT.x + id.x / 8 * 32 + id.y % 4 * 8 + id.x % 8;
}

#ifdef rgen
// Required, but unused: whichever stage knows the hit writes it to memory.
layout(location = 0) rayPayloadEXT uint payload;

void main() {
  const uint index = ray_index();
  if (index >= count) return;
  const Ray ray = rays.at[index];
  uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsSkipAABBEXT;
  if (kIsShadow) {
    flags |= gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    hits.at[index] = uvec4(0);  // blocked, unless the miss shader runs
  }
  traceRayEXT(accelerationStructureEXT(top_level), flags, 0xff, 0, 0, 0, ray.origin_and_t_max.xyz, 0,
              ray.direction_and_tag.xyz, ray.origin_and_t_max.w, 0);
}
#endif

#ifdef rmiss
void main() { hits.at[ray_index()] = uvec4(0, 0, 0, kNone); }
#endif

#ifdef rchit
hitAttributeEXT vec2 weights;

void main() { hits.at[ray_index()] = uvec4(floatBitsToUint(vec3(gl_HitTEXT, weights)), gl_PrimitiveID); }
#endif
