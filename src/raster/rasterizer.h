// The raster mode: visibility first, then shading, in regions of the film that fit the working memory.
#pragma once

#include <optional>
#include <set>

#include "raster/lighting/shadow_maps.h"
#include "raster/resolve/resolve.h"

namespace twinlight {

class Rasterizer {
 public:
  Rasterizer(Device& device, const DeviceScene& scene) : device_(device), scene_(scene) {}

  /// Builds what the frame needs, unless an earlier one did. It comes before any drawing.
  void prepare(const FrameRequest& request);

  /// Forgets what depends on them. The next prepare() catches up.
  void note(const SceneChanges& changes);

  /// Returns the samples per pixel that were taken.
  u32 render(std::span<const View> views, const FrameRequest& request, const Film& film,
             const Progress& progress);

  /// Writes the ids that the region's pixels see at these offsets from their centres, pixel by pixel. A
  /// blended surface counts wherever it shows at all.
  void find_ids(std::span<const View> views, const FrameRequest& request, const Film& film, FilmRegion whole,
                std::span<const Vec2> offsets, u32* ids);

 private:
  struct PlacedLights {
    PlacedLights(Device& device, const DeviceScene& scene, const GridBuffer& blurred_environment);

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
  // Both tell whether they came to the end.
  bool render_all(std::span<const View> views, const FrameRequest& request, const Film& film,
                  const Progress& progress);
  bool render_region(const Frame& frame, FilmRegion region, const Shadows& shadows,
                     const std::function<bool(size_t)>& goes_on_after);
  Canvas draw(const Frame& frame, FilmRegion region, std::span<const Vec2> offsets);
  void shade(const Frame& frame, ResolveJob job);
  void write_centers(const Frame& frame, FilmRegion region, const Canvas& canvas);

  Device& device_;
  const DeviceScene& scene_;
  std::optional<Visibility> visibility_;
  std::set<u32> bent_meshes_;  // since its clusters were fitted
  // What only colour and albedo need.
  std::optional<FilteredTextures> textures_;
  std::optional<GridBuffer> blurred_environment_;
  std::optional<PlacedLights> lights_;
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
