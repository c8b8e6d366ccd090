// Draws a scene's shadow maps with the rasterizer itself.
#pragma once

#include "raster/lighting/area_light_shape.h"
#include "raster/lighting/shadow_views.h"
#include "raster/visibility/visibility.h"

namespace twinlight {

class ShadowMaps {
 public:
  /// Draws the maps of all lights but suns. They do not depend on the camera, and last as long as the scene.
  /// `picture_side` is the longer side of the pictures that they are for.
  ShadowMaps(Device& device, const DeviceScene& scene, Visibility& visibility,
             std::span<const AreaLight> area_lights, int picture_side);

  int picture_side() const { return picture_side_; }
  /// How many views for_views() takes at once.
  size_t most_views() const;

  /// Draws the maps of suns, which follow the camera. This overwrites the canvas.
  Shadows for_views(std::span<const View> views, int width, int height, const DrawStyle& style);

 private:
  std::vector<std::vector<SeenPoint>> glance(std::span<const View> views, Vec2 picture_size,
                                             const DrawStyle& style);
  void draw(std::span<ShadowMap> maps, Buffer<float>& texels);

  Device& device_;
  const DeviceScene& scene_;
  Visibility& visibility_;
  int picture_side_, sun_side_ = 0;
  std::vector<Vec3> sun_directions_;
  Buffer<float> local_texels_, sun_texels_;
  Buffer<ShadowMap> local_maps_, sun_maps_;
  Buffer<ShadowSource> sources_, suns_;
  Buffer<SourceRange> points_of_area_lights_;
};

}  // namespace twinlight
