// The raster mode: visibility first, then shading, in regions of the film that fit the working memory.
#pragma once

#include <optional>

#include "raster/lighting/shadow_maps.h"
#include "raster/resolve/resolve.h"

namespace twinlight {

class Rasterizer {
 public:
  /// Builds the clusters.
  Rasterizer(Device& device, const DeviceScene& scene);

  /// Builds what else the frame needs, unless an earlier one did.
  void prepare(const FrameRequest& request);

  /// After DeviceScene::move_objects. The next prepare() catches up, and the clusters stay.
  void note_moves() { are_lights_placed_ = false, shadow_maps_.reset(); }

  /// Returns the samples per pixel that were taken.
  u32 render(std::span<const View> views, const FrameRequest& request, const Film& film,
             const Progress& progress);

  /// Writes the ids that the region's pixels see at these offsets from their centres, pixel by pixel. A
  /// blended surface counts wherever it shows at all.
  void find_ids(std::span<const View> views, const FrameRequest& request, const Film& film, FilmRegion whole,
                std::span<const Vec2> offsets, u32* ids);

 private:
  // What only colour and albedo need.
  struct Shading {
    Shading(Device& device, const DeviceScene& scene);
    /// All that depends on where objects are.
    void place_lights(Device& device, const DeviceScene& scene);

    FilteredTextures textures;
    GridBuffer blurred_environment;
    Buffer<u32> light_masks;
    std::vector<AreaLight> area_lights;
    Buffer<AreaLight> area_lights_on_device;
    Lighting lighting = {};
  };

  // The frame that is being rendered.
  struct Frame {
    std::span<const View> views;
    const FrameRequest& request;
    const Film& film;
    DrawStyle style;
    const View* views_on_device;
  };

  // How much of the film is drawn at once.
  struct Split {
    size_t views;
    int rows;
  };

  Split split_of(const FrameRequest& request, size_t sheets) const;
  void render_all(std::span<const View> views, const FrameRequest& request, const Film& film,
                  const Progress& progress);
  void render_region(const Frame& frame, FilmRegion region, const Shadows& shadows,
                     const std::function<void(size_t)>& after_samples);
  Canvas draw(const Frame& frame, FilmRegion region, std::span<const Vec2> offsets);
  void shade(const Frame& frame, ResolveJob job);
  void write_centers(const Frame& frame, FilmRegion region, const Canvas& canvas);

  Device& device_;
  const DeviceScene& scene_;
  Visibility visibility_;
  std::optional<Shading> shading_;
  bool are_lights_placed_ = false;
  std::optional<ShadowMaps> shadow_maps_;
  std::vector<Vec2> pattern_;

  std::vector<Viewpoint> viewpoints_;  // of the canvas
  Buffer<View> views_;
  Buffer<PixelSum> sums_;
  Buffer<Key> layer_keys_, ceilings_;
  Buffer<Passage> passages_;
  Buffer<u32> needs_round_;
};

}  // namespace twinlight
