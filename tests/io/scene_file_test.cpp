#include <numbers>

#include "gltf_builder.h"
#include "io/write_picture.h"
#include "scene/inspect.h"

namespace twinlight::test {
namespace {

// The sum of the triangles' normals, each as long as its area.
DVec3 area_vector(const Scene& scene, const Object& object) {
  const Primitive& primitive = scene.meshes[object.mesh].primitives.at(0);
  const std::vector<u32> indices = indices_of(scene, primitive);
  const auto corner = [&](size_t i) { return scene.positions[primitive.first_position + indices[i]]; };
  DVec3 sum(0);
  for (size_t i = 0; i < indices.size(); i += 3)
    sum += Triangle{{corner(i), corner(i + 1), corner(i + 2)}}.normal() / 2.0f;
  return DMat3(object.to_world) * sum;
}

}  // namespace

TEST_CASE("models are loaded once, placed, and bring their cameras and lights") {
  Gltf a, b;
  a.with(R"({"nodes": [{"mesh": 0, "camera": 0, "translation": [0, 1, 0],
                        "extensions": {"KHR_lights_punctual": {"light": 0}}}],
             "cameras": [{"name": "own", "type": "perspective", "perspective": {"yfov": 1}}],
             "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}})");
  b.primitive()["attributes"]["POSITION"] =
      b.add_accessor<float>({0, 0, 0, 0, 0, 9, 0, 1, 0}, kFloat, "VEC3", 3);
  b.with(R"({"materials": [{"name": "b"}], "extensionsUsed": ["ACME_x"]})").primitive()["material"] = 0;
  const Scratch scratch;
  scratch.write("models/a.glb", a.glb());
  scratch.write("b.glb", b.glb());
  const Loaded scene(scratch.write("s.TOML", R"(version = 1
    [[light]]
    type = "disc"
    position = [0, 0, 0]
    radius = 1
    [[model]]
    path = "models/a.glb"
    scale = 2
    rotate = [90, 90, 0]
    translate = [0, 0, 5]
    [[model]]
    path = "b.glb"
    [[model]]
    path = '.\models\a.glb'
    scale = [1, 3, 1]
    [camera]
    eye = [0, 0, 1])"));
  REQUIRE(scene.objects.size() == 4);
  CHECK(scene.objects[0].mesh == scene.objects[2].mesh);
  CHECK(is_near(scene.objects[0].to_world[3], {2, 0, 5, 1}));
  CHECK(area_vector(scene, scene.objects[1]) == DVec3(-4.5, 0, 0));
  CHECK(scene.material_names == std::vector<std::string>{"default", "b", "disc"});
  CHECK(scene.meshes[scene.objects[1].mesh].primitives[0].material == 1);
  CHECK(scene.objects[3].name == "disc");
  REQUIRE(scene.cameras.size() == 3);
  CHECK(scene.cameras[0].name == "camera");
  CHECK(is_near(scene.cameras[1].to_world[1], {1, 0, 0, 0}));
  CHECK(scene.lights.at(1).position == DVec3(0, 3, 0));
  REQUIRE(scene.warnings.size() == 1);
  CHECK(scene.warnings[0].starts_with((scratch / "b.glb").string()));
}

TEST_CASE("a scene file's cameras and punctual lights") {
  const Loaded scene = load_text(
      "\xef\xbb\xbf"
      R"(camera = [{eye = [5, 0, 0], up = [0, 0, 1], fov_y = 30, name = "side"},
                   {eye = [0, 0, 1], ortho_height = 3}, {eye = [0, 0, 1], intrinsics = [1, 2, 3, 4]}]
         light = [{type = "sun", direction = [0, 0, -2], color = [1, 0.5, 0], intensity = 4},
                  {type = "spot", position = [1, 2, 3], target = [0, 2, 3], outer_angle = 90, range = 7}])");
  CHECK(scene.cameras.at(0).to_world == DMat4(0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 5, 0, 0, 1));
  CHECK(std::get<Perspective>(scene.cameras.at(0).projection).fov_y_degrees == 30);
  CHECK(std::get<Orthographic>(scene.cameras.at(1).projection).height == 3);
  CHECK(std::get<Intrinsics>(scene.cameras.at(2).projection).cx == 3);
  const Light &sun = scene.lights.at(0), &spot = scene.lights.at(1);
  CHECK((sun.kind == LightKind::sun && sun.direction == Vec3(0, 0, -1) && sun.intensity == Vec3(4, 2, 0)));
  CHECK((spot.kind == LightKind::spot && spot.direction == Vec3(-1, 0, 0) && spot.range == 7));
  CHECK(spot.outer_angle == kPi / 2);
  CHECK(!scene.environment);
}

TEST_CASE("area lights face where they point and have their true area") {
  const Loaded rectangle = load_text(
      R"(light = {type = "rectangle", position = [0, 5, 0], size = [4, 2], color = [1, 0, 0], intensity = 3})");
  CHECK(is_near(area_vector(rectangle, rectangle.objects.at(0)), {0, -8, 0}));
  CHECK(is_near(world_bounds(rectangle).high, {2, 5, 1}));
  const Material& glow = rectangle.materials.at(0);
  CHECK(glow.emission == Vec3(3, 0, 0));
  CHECK((glow.base_color == Vec4(0, 0, 0, 1) && glow.specular == 0 && glow.metallic == 0 &&
         !glow.double_sided));

  const Loaded disc =
      load_text(R"(light = {type = "disc", position = [0, 0, 0], target = [3, 0, 0], radius = 2})");
  CHECK(is_near(area_vector(disc, disc.objects.at(0)), {4 * std::numbers::pi, 0, 0}, 1e-5));
}

TEST_CASE("lights have a size, and cameras a lens, only if the file gives one") {
  const Loaded scene = load_text(R"(
      light = [{type = "sun", angular_diameter = 90}, {type = "spot", position = [0, 1, 0], radius = 0.5},
               {type = "point", position = [0, 1, 0]}]
      camera = [{eye = [0, 3, 5], target = [0, 0, 1], aperture = 0.1},
                {eye = [0, 0, 5], fov_y = 90, f_stop = 2, focus_distance = 3}, {eye = [0, 0, 5]}])");
  CHECK(scene.lights.at(0).angular_diameter == doctest::Approx(kPi / 2));
  CHECK((scene.lights.at(1).radius == 0.5f && scene.lights.at(2).radius == 0));
  const auto lens = [&](size_t i) {
    return DVec3(scene.cameras.at(i).lens.aperture, scene.cameras.at(i).lens.focus_distance, 0);
  };
  CHECK(is_near(lens(0), {0.1, 0, 0}));
  CHECK(scene.cameras[0].target == DVec3(0, 0, 1));
  CHECK(is_near(lens(1), {0.006, 3, 0}));
  CHECK(lens(2) == DVec3(0));
}

TEST_CASE("a scene file's environment") {
  CHECK(load_text("environment = {color = [1, 2, 3], intensity = 2}").environment->radiance[0] ==
        Vec3(2, 4, 6));
  CHECK(load_text("environment.preset = 'studio'").environment->radiance == Environment::studio().radiance);
  const Scratch scratch;
  const Vec3 texels[] = {{-1, NAN, 0.5f}, {kInfinity, 1e5f, 1}};
  const PictureFile sky = {scratch / "sky.exr", Encoding::raw, {2, 1, 3, ChannelType::float32, texels}};
  write_pictures({&sky, 1});
  CHECK(Loaded(scratch.write("s.toml", "environment.path = 'sky.exr'")).environment->radiance ==
        std::vector<Vec3>{{0, 0, 0.5f}, {65504, 1e5f, 1}});
}

TEST_CASE("a fault in a scene file gives its line and column") {
  const std::pair<const char*, const char*> cases[] = {
      {"[camera]\n  eey = [0, 0, 1]", R"(s.toml:2:3: unknown key "eey" in camera; did you mean "eye"?)"},
      {"[[lights]]", R"(s.toml:1:3: unknown key "lights" in the file; did you mean "light"?)"},
      {"[[light]]\ntype = 'Spot'", R"(s.toml:2:8: type "Spot" is unknown; did you mean "spot"?)"},
      {"[[light]]\ntpye = 'sun'", R"(did you mean "type"?)"},
      {"[[light]]\ntype = 'sun'\nsize = [1, 1]", R"(s.toml:3:1: unknown key "size")"},
      {"\n[[light]]\ntype = 'point'", "s.toml:2:1: position is missing"},
      {"[[light]]\ntype = 'sun'\nintensity = -1", "s.toml:3:13: intensity must be at least 0"},
      {"[camera]\neye = [0, nan, 1]", "s.toml:2:11: eye must be a finite number"},
      {"[camera]\neye = [0, 1]", "eye must be a list of 3 numbers"},
      {"[camera]\neye = [0, 0, 0]", "the same point"},
      {"[camera]\neye = [0, 0, 1]\nfov_y = 9\northo_height = 1",
       "4:16: ortho_height cannot be given together"},
      {"[[light]]\ntype = 'sun'\nangular_diameter = 180",
       "3:20: angular_diameter must be at least 0 and below 180"},
      {"[[light]]\ntype = 'sun'\nradius = 1", R"(unknown key "radius")"},
      {"[camera]\neye = [0, 0, 1]\northo_height = 1\nf_stop = 2", "4:10: f_stop needs a camera with fov_y"},
      {"version = '1'", "version must be a whole number, without quotes"},
      {"version = 2\nnew = 1", "s.toml:1:11: version 2 needs a newer twinlight"},
      {"model = 'a.glb'", "written [[model]]"},
      {"[[model]]\npath = 's.toml'", "s.toml would contain itself"},
      {"[[model]]\npath = \"a\\tree.glb\"", "separate folders with /"},
      {"[[model]]\npath = 'absent.glb'", "absent.glb: No such file"},
      {"[environment]\npath = 'absent.hdr'", "s.toml:2:8: "},
      {"[environment]", "needs a path, a color or a preset"},
      {"environment = {color = 1, haze = 0}", R"(1:34: haze needs preset = "sky")"},
      {"include = 's.toml'", "would contain itself"},
      {"include = ['a.glb']", "1:12: include must name a .toml file"},
      {"material.gold = {}\nshape = {type = 'box', material = 'glod'}",
       R"(2:35: material "glod" is unknown; did you mean "gold"?)"},
      {"material.a.color = '#12345'", "color must have six hexadecimal digits"},
      {"material.a.color = [255, 0, 0]", "1:21: color must be from 0 to 1"},
      {"material.a.color = 'red'", "color must be a colour"},
      {"material.a.color = {repeat = 2}", "needs an image, a checker or a noise"},
      {"material.a = {color = {checker = [0, 1]}, alpha = {checker = [0, 1], repeat = 2}}",
       "alpha must have the same repeat"},
      {"shape = {type = 'box', radius = 1}", R"(the type "box" does not have it)"},
      {"shape = {type = 'triangles'}", "positions is missing"},
      {"shape = {type = 'triangles', positions = [[0, 0, 0]]}", "a triangle takes three"},
      {"shape = {type = 'triangles', positions = [[0, 0, 0]], faces = [[0, 0, 1]]}", "has vertex 1, but"},
      {"shape = {type = 'box', grid.count = [9999, 9999, 9999]}", "grid makes more than 16777216"},
      {"shape = {type = 'box', keyframes = [{time = 1, scale = 1}, {time = 1, scale = 2}]}",
       "time must be later than 1"},
      {"light = {type = 'sun', keyframes = [{time = 1, target = [0, 0, 1]}]}",
       "only in a light that has one"},
      {"shape = {type = 'cube'}", R"(did you mean "box"?)"},
      {"shape = {type = 'box', position = [0, 0, 0]}", R"(did you mean "translate"?)"},
      {"render.device = 'cpu'", "choose from mode, size"},
      {"[render]\ninclude = 'a.toml'", "it must come before the first table"},
      {"material.a.absorption_distance = 2", "has no effect without absorption_color"},
      {"render.spp = 1.5", "spp must be a whole number"},
      {"render.camera = 'top'", R"(camera "top" is unknown; there are none)"},
      {"\n[camera", "s.toml:2:"}};
  for (const auto& [text, message] : cases) CHECK_FILE_ERROR(load_text(text), message);
}

}  // namespace twinlight::test
