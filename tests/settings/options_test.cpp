#include <doctest/doctest.h>

#include "core/error.h"
#include "render/outputs.h"
#include "settings/inputs.h"

namespace twinlight::test {

TEST_CASE("options read values as people type them") {
  const Settings settings = settings_of({{"eye", "-9, +2, -.3"},
                                         {"size", "640X480"},
                                         {"exposure", "-1.5"},
                                         {"seed", "4294967295"},
                                         {"device", "cuda:2"},
                                         {"shadows", "off"},
                                         {"tonemap", "filmic"},
                                         {"mode", "raster"},
                                         {"wireframe", "true"}});
  CHECK(settings.camera.eye == DVec3(-9, 2, -0.3));
  CHECK(settings.camera.size == Size{640, 480});
  CHECK(settings.exposure_stops == -1.5f);
  CHECK(settings.device->kind == DeviceKind::cuda);
  CHECK(settings.device->index == 2);
  CHECK(settings.request.seed == ~0u);
  CHECK_FALSE(settings.request.shadows);
  CHECK(settings.request.tone_map == ToneMap::filmic);
  CHECK(settings.request.mode == Mode::raster);
  CHECK(settings.request.wireframe_width == 1);
}

TEST_CASE("a background colour is sRGB") {
  const Vec3 color = settings_of({{"background", "#FF8000"}}).background->color;
  CHECK(color.x == doctest::Approx(1));
  CHECK(color.y == doctest::Approx(0.2158605));
  CHECK(color.z == 0);
}

TEST_CASE("an environment is a word, a radiance or a file") {
  const auto choice = [](std::string_view text) { return *settings_of({{"env", text}}).environment; };
  CHECK(choice("none") == EnvironmentChoice(BuiltInEnvironment::none));
  CHECK(choice("1,0.5,0.25") == EnvironmentChoice(Vec3(1, 0.5, 0.25)));
  CHECK(choice("sky, noon.hdr") == EnvironmentChoice(std::filesystem::path("sky, noon.hdr")));
}

TEST_CASE("a bad value is refused, with its option and its text") {
  const OptionList bad = {{"size", "0x5"},
                          {"size", "16385x1"},
                          {"size", "5"},
                          {"size", "5x5x5"},
                          {"spp", "0"},
                          {"spp", "1.5"},
                          {"spp", "-1"},
                          {"seed", "4294967296"},
                          {"eye", "1,2"},
                          {"eye", "1,2,3,"},
                          {"eye", "1,nan,3"},
                          {"eye", "1,inf,3"},
                          {"eye", "1e300,0,0"},
                          {"fov-y", "180"},
                          {"fov-y", "0"},
                          {"ortho-height", "-1"},
                          {"intrinsics", "0,1,2,3"},
                          {"device", "gpu"},
                          {"device", "cuda:"},
                          {"device", "cuda:-1"},
                          {"env", "-1,0,0"},
                          {"env", "0.5"},
                          {"env", "sunset"},
                          {"env", "0.5,0.5,o.5"},
                          {"background", "#fff"},
                          {"background", "#12345g"},
                          {"mode", "fast"},
                          {"exposure", "+-1"},
                          {"time-limit", "0"},
                          {"shadows", ""},
                          {"wireframe", "-2"}};
  for (const auto& option : bad) {
    const std::string flag = find_option(option.first).flag(), text(option.second);
    CAPTURE(flag);
    CAPTURE(text);
    CHECK_THROWS_WITH_AS(settings_of({option}), doctest::Contains(flag.c_str()), UsageError);
    CHECK_THROWS_WITH(settings_of({option}), doctest::Contains(("'" + text + "'").c_str()));
  }
}

TEST_CASE("colour is tone mapped for 8-bit files only") {
  CHECK(parse_output("a.png").pass == Pass::display);
  CHECK(parse_output("color=a.JPG").pass == Pass::display);
  CHECK(parse_output("a.exr").pass == Pass::color);
  CHECK(parse_output("color=a.npy").pass == Pass::color);
}

TEST_CASE("an output's name may hold an equals sign") {
  CHECK(parse_output("out/lr=0.1.png").path == "out/lr=0.1.png");
  CHECK(parse_output("depth=lr=0.1.npy").path == "lr=0.1.npy");
  CHECK(parse_output("depth=lr=0.1.npy").pass == Pass::depth);
}

TEST_CASE("an output that cannot be is refused") {
  for (const char* text : {"", "depth=", "a.gif", "a", "dept=a.npy", "display=a.png", "camera=a.png"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_output(text), UsageError);
  }
}

}  // namespace twinlight::test
