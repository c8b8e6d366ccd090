#include "core/color.h"
#include "render/path_stage.h"

namespace twinlight::test {
namespace {

Stage denoised(Stage stage) {
  stage.request.denoised = {Pass::color, Pass::display};
  return stage;
}

// A ball and its soft shadow in the corner of a room.
Stage corner(u32 samples, const Material& floor = matte()) {
  Stage stage = path_stage(samples, 64);
  stage.request.bounces = 2;
  stage.add_sphere(matte({0.8f, 0.3f, 0.2f}), moved({0, 0, -3}), 16);
  stage.add_card(-1, 9, floor, kFacingUp);
  stage.add_card(-5, 9);
  stage.add_card(-6, 2, glowing(Vec3(8)), kFacingDown);
  return stage;
}

double root_mean_square(const Picture& picture, const Picture& reference) {
  double sum = 0;
  for (size_t i = 0; i < picture.values.size(); ++i)
    sum += std::pow(picture.values[i] - reference.values[i], 2);
  return std::sqrt(sum / double(picture.values.size()));
}

}  // namespace

TEST_CASE("denoise: the error falls to under a half, and the brightness stays") {
  const Picture reference = corner(512).render(renderers().front());
  on_every_device([&](Renderer& renderer) {
    for (const u32 samples : {1, 4, 16}) {
      CAPTURE(samples);
      const Picture noisy = corner(samples).render(renderer),
                    clean = denoised(corner(samples)).render(renderer);
      CHECK(relative_error(clean, reference) < 0.5 * relative_error(noisy, reference));
      CHECK(clean.mean() == doctest::Approx(reference.mean()).epsilon(0.02).scale(0));
    }
  });
}

TEST_CASE("denoise: a picture that is nearly converged gets no worse") {
  Stage converged = corner(2048);
  converged.request.seed = 1;
  const Picture reference = converged.render(renderers().front());
  on_every_device([&](Renderer& renderer) {
    CHECK(root_mean_square(denoised(corner(256)).render(renderer), reference) <
          root_mean_square(corner(256).render(renderer), reference));
  });
}

TEST_CASE("denoise: a texture keeps its contrast, down to single pixels") {
  Stage stage = denoised(path_stage(16, 32));
  Image board = {.width = 32, .height = 32};
  for (int i = 0; i < 32 * 32; ++i) board.texels.push_back((i + i / 32) % 2 ? 0xffffffff : 0xff808080);
  Material checked = matte();
  checked.base_color_texture = stage.add_texture(board, {.nearest = true});
  stage.add_card(-1, 1, checked);
  // It hides half of the sky, so the light is noisy but even.
  stage.add_card(1, 1000, unlit(Vec3(0), 0.5f), kFacingAway * moved({0, 0, -2}));
  stage.scene.environment = Environment::constant(Vec3(1));
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    double errors[2] = {};  // on the dark squares and on the bright ones
    for (int i = 0; i < 32 * 32; ++i) {
      const int is_bright = (i + i / 32) % 2;
      const double expected = is_bright ? 0.25 : 0.25 * srgb_to_linear(128 / 255.0f);
      errors[is_bright] += std::abs(picture.at(i % 32, i / 32) / expected - 1) / 512;
    }
    CHECK(std::max(errors[0], errors[1]) < 0.04);
  });
}

TEST_CASE("denoise: what has no noise is left alone") {
  Stage stage = path_stage(16, 48);
  stage.add_card(-2, 9);
  stage.add_card(-1, 0.3f, matte({1, 0.5f, 0}), turned(30, {0, 0, 1}));
  stage.add_sun(unit({1, 0.3f, -2}));
  stage.request.bounces = 0;
  on_every_device([&](Renderer& renderer) {
    CHECK(relative_error(denoised(stage).render(renderer), stage.render(renderer)) < 0.003);
  });
}

TEST_CASE("denoise: an edge against nothing gets no dark fringe") {
  Stage unlit_card = path_stage(64, 64);
  unlit_card.add_card(-1, 0.5f, unlit({1, 0.216f, 0}), turned(30, {0, 0, 1}));
  unlit_card.request.tone_map = ToneMap::none;
  Stage lit_card = unlit_card;
  lit_card.scene.materials[0] = matte({1, 0.216f, 0});
  lit_card.add_sun();
  for (const Stage& stage : {unlit_card, denoised(unlit_card), lit_card, denoised(lit_card)})
    in_every_mode(stage, [](const Stage& own, Renderer& renderer) {
      const Picture picture = own.render(renderer, Pass::display);
      double worst = 0;
      for (int i = 0; i < 64 * 64; ++i)
        if (picture.at(i % 64, i / 64, 3) >= 16)
          worst = std::max(worst, glm::distance(picture.rgb(i % 64, i / 64), DVec3(255, 128, 0)));
      CHECK(worst <= 2);
      CHECK(picture.count(255, 3) > 900);
    });
}

TEST_CASE("denoise: only the passes that ask for it are changed") {
  const Stage plain = corner(4);
  Stage for_display = plain;
  for_display.request.denoised = {Pass::display};
  on_every_device([&](Renderer& renderer) {
    const std::vector<Pass> passes = {Pass::display, Pass::color, Pass::albedo};
    const std::vector<Picture> pictures = for_display.render(renderer, passes),
                               noisy = plain.render(renderer, passes);
    CHECK(pictures[0] == denoised(plain).render(renderer, Pass::display));
    CHECK(pictures[0] != noisy[0]);
    CHECK(pictures[1] == noisy[1]);
    CHECK(pictures[2] == noisy[2]);
  });
}

TEST_CASE("denoise: the film may be cut anywhere, and be of any shape") {
  for (const auto& [width, height] : {std::pair{21, 400}, {1, 1}, {50, 1}, {1, 50}}) {
    Stage whole = denoised(corner(3));
    whole.request.width = width;
    whole.request.height = height;
    Stage cut = whole;
    cut.request.limits.pixels_in_flight = 3000;
    on_every_device([&](Renderer& renderer) {
      const Picture picture = whole.render(renderer);
      CHECK(picture.least() >= 0);
      CHECK(cut.render(renderer) == picture);
    });
  }
}

}  // namespace twinlight::test
