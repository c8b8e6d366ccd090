// The passes that take one sample at each pixel's centre. All that a mode gives is an id, so wherever two
// modes see the same triangle, they write the same bits. Include this only where there is no contraction.
#pragma once

#include "compute/device.h"
#include "post/film.h"
#include "shading/surface.h"

namespace twinlight {

/// `id_at(x, row within the region, view within the region)` gives kNone for a miss. Normals need textures
/// and three times the registers, so they have a kernel of their own.
template <bool kNormals, class IdAt>
struct CenterPasses {
  SceneView scene;
  const View* views;  // all of the film's
  Film film;
  FilmRegion region;
  IdAt id_at;

  TL_INLINE void operator()(int x, int row, int layer) const {
    const int y = region.first_row + row, view = region.first_view + layer;
    const size_t pixel = film.pixel(x, y, view);
    const u32 id = id_at(x, row, layer);
    if constexpr (kNormals)
      write_normals(pixel, id, views[view], Vec2(x, y));
    else
      write_labels_and_place(pixel, id, views[view], Vec2(x, y));
  }

  TL_INLINE void write_labels_and_place(size_t pixel, u32 id, const View& view, Vec2 at) const {
    u32 object = 0, material = 0, number = 0;
    float depth = 0, distance = 0;
    Vec3 position(0);
    if (id != kNone) {
      const Element element(scene, id);
      const PrimitiveLayout& primitive = element.primitive(scene);
      object = element.object + 1, material = primitive.material + 1, number = element.number + 1;
      if (film.wants_place()) {
        const PixelRay ray = view.ray_through(at);
        depth = meet(element.in_world(scene), primitive.topology, view, ray).depth;
        if (film.distance) distance = depth * length(ray.direction);
        position = ray.origin + ray.direction * depth + scene.origin;
      }
    }
    if (film.id) film.id[pixel] = object;
    if (film.material) film.material[pixel] = material;
    if (film.triangle) film.triangle[pixel] = number;
    if (film.depth) film.depth[pixel] = depth;
    if (film.distance) film.distance[pixel] = distance;
    if (film.position) film.position[pixel] = position;
  }

  TL_INLINE void write_normals(size_t pixel, u32 id, const View& view, Vec2 at) const {
    Vec3 normal(0), in_camera(0);
    if (id != kNone) {
      const Element element(scene, id);
      const Triangle triangle = element.in_world(scene);
      const PixelRay ray = view.ray_through(at);
      const SoftwareSampler sampler = {scene.textures};
      const PixelHit<float> hit = meet(triangle, element.primitive(scene).topology, view, ray);
      normal = SurfacePoint(scene, sampler, element, hit.footprint).normal(triangle, -unit(ray.direction));
      in_camera = view.axes.to_local(normal) * Vec3(1, -1, -1);
    }
    if (film.normal) film.normal[pixel] = normal;
    if (film.normal_camera) film.normal_camera[pixel] = in_camera;
  }
};

/// `views` is in the device's memory.
template <class IdAt>
void write_center_passes(Device& device, const SceneView& scene, const View* views, const Film& film,
                         FilmRegion region, IdAt id_at) {
  const auto launch = [&](auto kernel) {
    device.for_each_pixel(film.width, region.row_count, region.view_count, kernel);
  };
  if (film.wants_place() || film.id || film.material || film.triangle)
    launch(CenterPasses<false, IdAt>{scene, views, film, region, id_at});
  if (film.wants_normals()) launch(CenterPasses<true, IdAt>{scene, views, film, region, id_at});
}

}  // namespace twinlight
