// A renderer that keeps what has not changed, and frames that come in steps, against those made afresh.
#include "core/color.h"
#include "render/path_stage.h"

namespace twinlight::test {
namespace {

Stage furnished() {
  Stage stage = path_stage(4, 24);
  Material leaf = {.metallic = 0, .alpha_mode = AlphaMode::mask};
  leaf.base_color_texture =
      stage.add_texture({2, 1, {pack_rgba8(255u, 0u, 0u, 255u), pack_rgba8(0u, 255u, 0u, 99u)}});
  stage.add_card(-1, 0.6f, leaf);
  stage.add_card(-2, 3);
  stage.add_sphere(glowing(Vec3(2)), moved({2, 0, -1}), 4);
  stage.scene.lights.push_back(point_light({0, 0.5, 0}, 3));
  stage.scene.environment = Environment::studio();
  return stage;
}

Picture picture_of(const Stage& stage, Renderer& renderer, Pass pass = Pass::color) {
  FrameRequest request = stage.request;
  request.passes = {pass};
  renderer.render({&stage.camera, 1}, request);
  return Picture(renderer.download(pass));
}

}  // namespace

TEST_CASE("an update gives the picture of a fresh load, and rebuilds only what it must") {
  struct Edit {
    void (*apply)(Scene&);
    bool shapes = false, textures = false, environment = false;
  };
  const Edit edits[] = {{[](Scene& s) {
                          s.materials[1].base_color.x = 0.1f;
                          s.materials[1].clearcoat = 1;
                        }},
                        {[](Scene& s) { s.materials[0].alpha_cutoff = 0.2f; }},
                        {[](Scene& s) { s.materials[1].emission = Vec3(1); }},
                        {[](Scene& s) {
                          s.materials.push_back(matte(Vec3(1)));
                          s.meshes[1].primitives[0].material = 3;
                        }},
                        {[](Scene& s) { s.lights.push_back(point_light({1, 0, 0}, 9)); }},
                        {[](Scene& s) { s.objects[0].to_world = moved({0.5, 0, 0}); }},
                        {[](Scene& s) { s.materials[0].alpha_mode = AlphaMode::opaque; }, true},
                        {[](Scene& s) { s.positions[0].x = -1; }, true},
                        {[](Scene& s) { s.textures[0].image = s.add_image({1, 1, {~0u}}); }, false, true},
                        {[](Scene& s) { s.environment.reset(); }, false, false, true}};
  in_every_mode(furnished(), [&](const Stage& stage, Renderer& renderer) {
    for (const Edit& edit : edits) {
      CAPTURE(&edit - edits);
      Stage edited = stage;
      edit.apply(edited.scene);
      const Picture fresh = edited.render(renderer), before = stage.render(renderer);
      const SceneChanges changes = changes_between(stage.scene, edited.scene);
      CHECK((changes.shapes == edit.shapes && changes.textures == edit.textures &&
             changes.environment == edit.environment));
      renderer.update(std::make_shared<Scene>(edited.scene), changes);
      CHECK(relative_error(picture_of(edited, renderer), fresh) < 1e-4);
      CHECK(relative_error(before, fresh) > 1e-3);
    }
  });
}

TEST_CASE("steps add up to the bytes of the whole frame, and a stopped one reports nothing") {
  Stage stage = furnished();
  stage.request.samples = 9;
  stage.request.denoised = {Pass::display};
  for (const Mode mode : {Mode::path, Mode::hybrid})
    on_every_device([&](Renderer& renderer) {
      stage.request.mode = mode;
      stage.request.step = std::nullopt;
      const Picture whole = stage.render(renderer, Pass::display);
      for (const SampleStep step : {SampleStep{0, 1}, {1, 4}, {4, 9}}) {
        stage.request.step = step;
        CHECK((picture_of(stage, renderer, Pass::display) == whole) == (step.end == 9));
      }
      stage.request.step = {9, 9};
      stage.request.exposure_stops += 1;
      const Picture brighter = picture_of(stage, renderer, Pass::display);
      stage.request.step = std::nullopt;
      CHECK((brighter == stage.render(renderer, Pass::display) && !(brighter == whole)));
      stage.request.step = {0, 9};
      CHECK(renderer.render({&stage.camera, 1}, stage.request, [](double) { return false; }).samples == 0);
    });
}

TEST_CASE("the rasterizer stops in a step, and leaves nothing behind for the next frame") {
  Stage stage = furnished();
  stage.request.mode = Mode::raster;
  stage.request.samples = 16;
  on_every_device([&](Renderer& renderer) {
    stage.request.step = std::nullopt;
    const Picture whole = stage.render(renderer);
    stage.request.step = {0, 16};
    stage.request.passes = {Pass::color};
    CHECK(renderer.render({&stage.camera, 1}, stage.request, [](double) { return false; }).samples == 0);
    CHECK(picture_of(stage, renderer) == whole);
  });
}

}  // namespace twinlight::test
