#include "trace/given_rays.h"

#include "bvh/trace_rays.h"
#include "compute/buffer.h"
#include "trace/shows_at_all.h"

namespace twinlight {
namespace {

constexpr u32 kGivenRaysInFlight = 1 << 24;

struct MakeGivenRay {
  const Vec3 *origins, *directions;
  Vec3 scene_origin;
  float max_distance;
  Ray* rays;

  TL_INLINE void operator()(u32 i) const {
    // unit() would not give the same bits on both devices.
    const Vec3 scaled = directions[i] / largest(abs_of(directions[i]));
    const Vec3 origin = origins[i] - scene_origin, direction = scaled / length(scaled);
    const Vec3 sizes = abs_of(origin) + abs_of(direction);
    const bool is_usable = sizes.x + sizes.y + sizes.z < kInfinity;
    rays[i] = is_usable ? Ray{origin, max_distance, direction, 0} : Ray{Vec3(0), 0, {0, 0, 1}, 0};
  }
};

struct AnswerGivenRay {
  SceneView scene;
  const Ray* rays;
  const Hit* hits;
  RayRequest to;
  u32 first;

  TL_INLINE void operator()(u32 i) const {
    const Hit hit = hits[i];
    const size_t at = size_t(first) + i;
    to.distance[at] = 0;
    to.position[at] = to.normal[at] = Vec3(0);
    to.barycentric[at] = Vec2(0);
    to.id[at] = to.material[at] = to.triangle[at] = 0;
    if (hit.id == kNone) return;
    const Element element(scene, hit.id);
    const Triangle triangle = element.in_world(scene);
    const Footprint place = {{hit.u, hit.v}, Vec2(0), Vec2(0)};
    const SoftwareSamplerOf<true> sampler = {scene.textures};
    to.distance[at] = hit.t;
    to.barycentric[at] = place.at;
    to.position[at] = interpolate(triangle.v[0], triangle.v[1], triangle.v[2], place.at) + scene.origin;
    to.normal[at] = SurfacePoint(scene, sampler, element, place).normal(triangle, -rays[i].direction);
    to.id[at] = element.object + 1;
    to.triangle[at] = element.label(scene);
    to.material[at] = element.primitive(scene).material + 1;
  }
};

}  // namespace

void trace_given_rays(Device& device, const SceneView& scene, TreeView tree, const RayRequest& request) {
  const u32 most = min_of(request.count, kGivenRaysInFlight);
  const Buffer<Ray> rays(device, most);
  const Buffer<Hit> hits(device, most);
  Buffer<Vec3> origins, directions;
  Buffer<u32> count_on_device;
  for (u32 first = 0, count = 0; first < request.count; first += count) {
    count = min_of(request.count - first, most);
    device.for_each(count, MakeGivenRay{origins.reach(device, {request.origins + first, count}),
                                        directions.reach(device, {request.directions + first, count}),
                                        scene.origin, request.max_distance, rays.data()});
    const RayJob<Query::closest, StoreHit, ShowsAtAll> job = {tree, rays.data(), {hits.data()}, {scene}};
    trace_incoherent(device, job, count_on_device.assign(device, {&count, 1}));
    device.for_each(count, AnswerGivenRay{scene, rays.data(), hits.data(), request, first});
  }
}

}  // namespace twinlight
