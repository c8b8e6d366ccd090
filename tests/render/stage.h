// Small scenes built in code, and their pictures from every device.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <glm/ext/matrix_transform.hpp>

#include "render/renderer.h"

namespace twinlight::test {

/// One pass of one view. Every channel type fits a double exactly.
struct Picture {
  int width = 0, height = 0, channels = 0;
  std::vector<double> values;

  Picture() = default;
  explicit Picture(const Pixels& pixels);

  double at(int x, int y, int channel = 0) const {
    return values[(size_t(y) * width + x) * channels + channel];
  }
  DVec3 rgb(int x, int y) const { return {at(x, y, 0), at(x, y, 1), at(x, y, 2)}; }
  double mean(int channel = 0) const;
  double least(int channel = 0) const;  // NaN if any value is
  double most(int channel = 0) const;
  size_t count(double value, int channel = 0) const;
  bool operator==(const Picture&) const = default;
};

/// The sum of the differences in colour over the sum of the reference's.
double relative_error(const Picture& picture, const Picture& reference);

/// Each instruction set that this CPU runs, then each usable GPU. They are started once.
std::vector<Renderer>& renderers();

/// Runs `test` with each of them, naming the device in any failure.
void on_every_device(const std::function<void(Renderer&)>& test);

/// Lambert, with no specular reflection.
Material matte(Vec3 albedo = Vec3(0.5f));
Material unlit(Vec3 color, float alpha = 1);
Material glowing(Vec3 radiance);

DMat4 moved(DVec3 offset);
DMat4 turned(double degrees, DVec3 axis);

/// For cards.
inline const DMat4 kFacingUp = turned(-90, {1, 0, 0}), kFacingDown = turned(90, {1, 0, 0});

Light point_light(DVec3 position, float intensity);

/// By default 64x64 and 90 degrees, from the origin along -Z, with one sample and no light.
struct Stage {
  Scene scene;
  Camera camera = {"", DMat4(1), Perspective{90}};
  FrameRequest request = {.width = 64, .height = 64};

  explicit Stage(Mode mode = Mode::raster) { request.mode = mode; }

  /// Adds a mesh of one primitive, with a material of its own, and places it. No indices means 0, 1, 2 and so
  /// on.
  Primitive& add(const std::vector<Vec3>& positions, std::vector<u32> indices, const Material& material,
                 const DMat4& to_world = DMat4(1), Topology topology = Topology::triangles);
  /// A square from -half to half in x and y that faces +Z. Its UVs run from (0, 0) at the top left to (1, 1).
  Primitive& add_card(float z, float half, const Material& material = matte(),
                      const DMat4& to_world = DMat4(1));
  /// From -1 to 1, facing outwards.
  Primitive& add_cube(const Material& material = matte(), const DMat4& to_world = DMat4(1));
  /// Of radius 1, with normals.
  Primitive& add_sphere(const Material& material = matte(), const DMat4& to_world = DMat4(1), int rings = 48);
  TextureSlot add_texture(Image image, Texture sampling = {});
  /// Of intensity pi.
  void add_sun(Vec3 direction = {0, 0, -1});

  /// Loads the scene, and renders these passes and no others.
  std::vector<Picture> render(Renderer& renderer, const std::vector<Pass>& passes) const;
  Picture render(Renderer& renderer, Pass pass = Pass::color) const {
    return render(renderer, std::vector{pass})[0];
  }
};

/// Runs `test` on every device with the stage in each mode.
void in_every_mode(Stage stage, const std::function<void(const Stage&, Renderer&)>& test);

}  // namespace twinlight::test
