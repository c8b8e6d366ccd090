// The passes that take one sample at each pixel's centre. All that a mode gives is an id, so wherever two
// modes see the same triangle, they write the same bits. Include this only where there is no contraction.
#pragma once

#include "shading/surface.h"

#ifdef __CUDACC__
#include "shading/cuda/center_launch.cuh"
#else
#include "shading/cpu/center_launch.h"
#endif

namespace twinlight {

struct CenterPass {
  SceneView scene;
  const View* views;  // all of the film's
  Film film;
};

struct LabelsAndPlace : CenterPass {
  template <Real F>
  struct ValuesOf {
    IndexOf<F> object = 0, material = 0, number = 0;
    F depth = 0, distance = 0;
    Vec3Of<F> position = Vec3(0);
  };
  using Values = ValuesOf<float>;

  template <Real F>
  TL_INLINE ValuesOf<F> values(const ElementOf<F>& element, const View& view, Vec2Of<F> at) const {
    const PrimitiveLayout& primitive = element.primitive(scene);
    ValuesOf<F> found = {IndexOf<F>(element.object + 1), IndexOf<F>(primitive.material + 1),
                         element.label(scene)};
    if (film.wants_place()) {
      const PixelRayOf<F> ray = view.ray_through(at);
      found.depth = meet(element.in_world(scene), primitive.topology, view, ray).depth;
      if (film.distance) found.distance = found.depth * length(ray.direction);
      found.position = ray.origin + ray.direction * found.depth + scene.origin;
    }
    return found;
  }

  TL_INLINE void store(size_t pixel, const Values& found) const {
    if (film.id) film.id[pixel] = found.object;
    if (film.material) film.material[pixel] = found.material;
    if (film.triangle) film.triangle[pixel] = found.number;
    if (film.depth) film.depth[pixel] = found.depth;
    if (film.distance) film.distance[pixel] = found.distance;
    if (film.position) film.position[pixel] = found.position;
  }
};

/// These need textures and three times the registers, so they have a kernel of their own.
struct CenterNormals : CenterPass {
  template <Real F>
  struct ValuesOf {
    Vec3Of<F> in_world = Vec3(0), in_camera = Vec3(0);
  };
  using Values = ValuesOf<float>;

  template <Real F>
  TL_INLINE ValuesOf<F> values(const ElementOf<F>& element, const View& view, Vec2Of<F> at) const {
    const TriangleOf<F> triangle = element.in_world(scene);
    const PixelRayOf<F> ray = view.ray_through(at);
    const SoftwareSamplerOf<true> sampler = {scene.textures};
    const PixelHit<F> hit = meet(triangle, element.primitive(scene).topology, view, ray);
    const Vec3Of<F> normal =
        SurfacePoint(scene, sampler, element, hit.footprint).normal(triangle, -unit(ray.direction));
    return {normal, view.axes.to_local(normal) * Vec3(1, -1, -1)};
  }

  TL_INLINE void store(size_t pixel, const Values& found) const {
    if (film.normal) film.normal[pixel] = found.in_world;
    if (film.normal_camera) film.normal_camera[pixel] = found.in_camera;
  }
};

/// `views` is in the device's memory. `id_at(x, row within the region, view within the region)` gives kNone
/// for a miss.
template <class IdAt>
void write_center_passes(Device& device, const SceneView& scene, const View* views, const Film& film,
                         FilmRegion region, IdAt id_at) {
  const CenterPass pass = {scene, views, film};
  if (film.wants_place() || film.id || film.material || film.triangle)
    launch_centers(device, LabelsAndPlace{pass}, region, id_at);
  if (film.wants_normals()) launch_centers(device, CenterNormals{pass}, region, id_at);
}

}  // namespace twinlight
