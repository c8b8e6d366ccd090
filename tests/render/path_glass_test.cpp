// Light through glass.
#include "render/stage.h"

namespace twinlight::test {

using doctest::Approx;

TEST_CASE("path: white glass vanishes in a white furnace, thin or solid, smooth or rough") {
  for (const bool is_solid : {false, true})
    for (const float roughness : {0.0f, 0.6f}) {
      Stage stage(Mode::path);
      stage.scene.environment = Environment::constant(Vec3(1));
      stage.add_sphere(
          {.metallic = 0, .roughness = roughness, .transmission = 1, .thickness = float(is_solid)},
          moved({0, 0, -2}));
      stage.request.width = stage.request.height = 32, stage.request.samples = 32, stage.request.bounces = 32;
      on_every_device([&](Renderer& renderer) {
        const Picture picture = stage.render(renderer);
        CHECK(picture.mean() / picture.mean(3) == Approx(1).epsilon(0.02).scale(0));
      });
    }
}

TEST_CASE("path: a slab shifts what lies behind it as Snell's law says, and a thin wall does not") {
  for (const bool is_solid : {false, true}) {
    Stage stage(Mode::path);
    stage.camera.projection = Orthographic{2};
    stage.add_cube(
        {.metallic = 0, .specular = 0, .roughness = 0, .transmission = 1, .thickness = float(is_solid)},
        moved({0, 0, -9}) * turned(45, {0, 1, 0}) * glm::scale(DMat4(1), {5, 5, 0.5}));
    stage.add_card(-20, 9, unlit(Vec3(1)), moved({9, 0, 0}));  // the right half
    stage.request.samples = 4;
    // At 45 degrees, with 5% lost at the second face. The ray bends towards the normal, which leans to -X.
    const double refracted = std::asin(std::sqrt(0.5) / 1.5),
                 shift = std::sin(kPi / 4 - refracted) / std::cos(refracted);
    on_every_device([&](Renderer& renderer) {
      CHECK(stage.render(renderer).mean() ==
            Approx(is_solid ? (1 - shift) / 2 * 0.95 : 0.5).epsilon(0.02).scale(0));
    });
  }
}

}  // namespace twinlight::test
