// Shapes, materials, groups, grids, includes and keyframes in scene files.
#include <algorithm>
#include <map>
#include <numbers>

#include "gltf_builder.h"
#include "scene/inspect.h"
#include "scene/pose.h"

namespace twinlight::test {
namespace {

using std::numbers::pi;

const Primitive& primitive_of(const Scene& scene, size_t object) {
  return scene.meshes[scene.objects.at(object).mesh].primitives.at(0);
}
const Material& material_of(const Scene& scene, size_t object) {
  return scene.materials[primitive_of(scene, object).material];
}
DVec3 place_of(const Scene& scene, size_t object) { return scene.objects.at(object).to_world[3]; }

}  // namespace

TEST_CASE("solids are closed, face outwards and have their volume") {
  const std::pair<const char*, double> cases[] = {
      {"type = 'sphere', radius = 2", 32 * pi / 3},
      {"type = 'box', size = [1, 2, 3]", 6},
      {"type = 'cylinder', radius = 2, height = 3", 12 * pi},
      {"type = 'cone', radius = 2, height = 3", 4 * pi},
      {"type = 'torus', radius = 3, tube_radius = 1", 6 * pi * pi}};
  for (const auto& [keys, expected] : cases) {
    const Loaded scene = load_text(fmt::format("shape = {{{}}}", keys));
    const std::vector<u32> indices = indices_of(scene, primitive_of(scene, 0));
    std::map<std::array<float, 6>, int> edges;
    double volume = 0;
    float least_agreement = 1;
    for (size_t i = 0; i < indices.size(); i += 3) {
      const Triangle triangle = {
          {scene.positions[indices[i]], scene.positions[indices[i + 1]], scene.positions[indices[i + 2]]}};
      volume += dot(triangle.v[0], triangle.normal()) / 6;
      for (int corner = 0; corner < 3; ++corner) {
        const Vec3 a = triangle.v[corner], b = triangle.v[(corner + 1) % 3];
        ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
        --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
        least_agreement =
            min_of(least_agreement, dot(unit(triangle.normal()), scene.normals[indices[i + corner]]));
      }
    }
    INFO(std::string(keys));
    CHECK(volume * glm::determinant(scene.objects[0].to_world) == doctest::Approx(expected).epsilon(0.003));
    CHECK(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));
    CHECK(least_agreement > 0.99f);
  }
}

TEST_CASE("groups nest, and objects keep the file's order") {
  const Loaded scene = load_text(R"(
      [[light]]
      type = "disc"
      position = [0, 0, 0]
      radius = 1
      [[shape]]
      type = "plane"
      size = [2, 6]
      [[group]]
      scale = 2
      rotate = [0, 90, 0]
      light = {type = "point", position = [0, 0, 1]}
      [[group.group]]
      translate = [1, 0, 0]
      shape = {type = "disc", name = "inner", translate = [0, 1, 0], radius = 0.1}
      [[shape]]
      type = "triangles"
      positions = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0.9, 0.1, 0]]
      faces = [[0, 1, 2, 3]])");
  std::vector<std::string> names;
  for (const Object& object : scene.objects) names.push_back(object.name);
  CHECK(names == std::vector<std::string>{"plane", "inner", "triangles", "disc"});
  CHECK(is_near(place_of(scene, 1), {0, 2, -2}));
  CHECK(is_near(scene.lights.at(0).position, {2, 0, 0}));
  CHECK(is_near(world_bounds(scene).high, {1, 2, 3}, 1e-3));
  CHECK(primitive_of(scene, 2).element_count == 2);
}

TEST_CASE("a grid is centred, shares its mesh, and varies within its bounds") {
  const Loaded even =
      load_text("shape = {type = 'box', translate = [0, 5, 0], grid = {count = [3, 1, 2], spacing = 2}}");
  REQUIRE(even.objects.size() == 6);
  CHECK(even.meshes.size() == 1);
  CHECK((place_of(even, 0) == DVec3(-2, 5, -1) && place_of(even, 5) == DVec3(2, 5, 1)));

  const Loaded wild = load_text(
      "shape = {type = 'box', grid = {count = [999, 1, 1], spacing = 0, jitter = [1, 0, 3], random_scale = "
      "[2, 4]}}");
  Bounds seen;
  for (const Object& object : wild.objects)
    seen.add({object.to_world[3].x, object.to_world[1].y, object.to_world[3].z});
  CHECK(is_near(seen.low, {-1, 2, -3}, 0.05));
  CHECK(is_near(seen.high, {1, 4, 3}, 0.05));
}

TEST_CASE("keyframes move shapes within grids and groups, cameras and lights") {
  Loaded scene = load_text(R"(
      camera = {eye = [0, 0, 9], keyframes = [{time = 0, eye = [0, 0, 4]}, {time = 2, eye = [4, 0, 0]}]}
      light = {type = "spot", position = [0, 3, 0], target = [0, 0, 0], keyframes = [{time = 0, target = [4, 0, 0]}]}
      [group]
      keyframes = [{time = 0, rotate = [0, 0, 0]}, {time = 4, rotate = [0, 720, 0]}]
      [group.shape]
      type = "box"
      grid = {count = [2, 1, 1], spacing = 6}
      interpolation = "smooth"
      keyframes = [{time = 0, translate = [0, 0, 0]}, {time = 2, translate = [0, 32, 0]}, {time = 3, translate = [0, 0, 0]}])");
  CHECK(duration_of(scene.rig) == 4);
  CHECK(is_near(scene.lights.at(0).direction, {0.8f, -0.6f, 0}));
  pose(scene, 0.5);
  CHECK(is_near(place_of(scene, 1), {0, 5, -3}));
  CHECK(is_near(scene.cameras.at(0).to_world[3], {1, 0, 3, 1}));
  CHECK(is_near(scene.cameras[0].target.value_or(DVec3(1)), DVec3(0)));
}

TEST_CASE("a material's keys, colours and patterns") {
  const Loaded scene = load_text(R"(
      material.a = {color = "#00C8ff", transmission = 1, absorption_color = 0.5, absorption_distance = 2, alpha = 0.5}
      shape = [{type = "box", material = "a"}, {type = "box"}, {type = "box", material.roughness.checker = [0.2, 1]},
               {type = "box", material = {emission = [1, 2, 3], emission_strength = 2}}])");
  const Material& glass = material_of(scene, 0);
  CHECK(is_near(glass.base_color, {0, 0.5776f, 1, 0.5f}, 1e-4));
  CHECK((glass.has_volume() && glass.alpha_mode == AlphaMode::blend));
  CHECK(glass.absorption.x == doctest::Approx(std::numbers::ln2 / 2));
  const Material& plain = material_of(scene, 1);
  CHECK((plain.metallic == 0 && plain.roughness == 0.5f && plain.double_sided && !plain.is_layered()));
  const Material& chequered = material_of(scene, 2);
  const Image& packed = *scene.images[scene.textures.at(chequered.metallic_roughness_texture.texture).image];
  CHECK(chequered.roughness == 1);
  CHECK((packed.texels[0] == 0xffff33ff && packed.texels[packed.width - 1] == 0xffffffff));
  CHECK(material_of(scene, 3).emission == Vec3(2, 4, 6));
}

TEST_CASE("a model's materials are replaced or changed for one use alone") {
  Gltf model;
  model.with(R"({"materials": [{"name": "body", "emissiveFactor": [1, 0, 0]}, {"name": "spare"}],
                 "extensions": {"KHR_materials_variants": {"variants": [{"name": "other"}]}}})");
  model.primitive()["material"] = 0;
  model.primitive()["extensions"] =
      json::parse(R"({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}})");
  const Scratch scratch;
  scratch.write("a.glb", model.glb());
  const Loaded scene(scratch.write("s.toml", R"(
      material.gold.ior = 2
      model = [{path = "a.glb"}, {path = "a.glb", material = "gold"}, {path = "a.glb", variant = "other"},
               {path = "a.glb", material = "gold", materials.body = {roughness = 0.25, transmission = 1}}])"));
  CHECK(material_of(scene, 0).roughness == 1);
  CHECK(material_of(scene, 1).ior == 2);
  CHECK(scene.material_names[primitive_of(scene, 2).material] == "spare");
  CHECK((material_of(scene, 3).roughness == 0.25f && material_of(scene, 3).emission.x == 1));
  CHECK(material_of(scene, 3).has_volume());
  CHECK(primitive_of(scene, 3).first_position == primitive_of(scene, 0).first_position);
  CHECK_FILE_ERROR(Loaded(scratch.write("s.toml", "model = {path = 'a.glb', materials.bodi = {}}")),
                   R"(did you mean "body"?)");
  CHECK_FILE_ERROR(Loaded(scratch.write("s.toml", "model = {path = 'a.glb', variant = 'otter'}")),
                   R"(did you mean "other"?)");
}

TEST_CASE("an included file counts once, after its includer; a placed one keeps its own materials") {
  const Scratch scratch;
  scratch.write("parts/a.toml",
                "include = 'b.toml'\nmaterial.m.ior = 2\nenvironment.color = 2\ncamera.eye = [2, 0, 0]");
  scratch.write("parts/b.toml", "material.n.ior = 4\nshape = {type = 'box', material = 'm'}");
  scratch.write("parts/c.toml", R"(material.m.ior = 5
      shape = {type = "box", material = "m", keyframes = [{time = 0, scale = 1}, {time = 2, scale = 3}]})");
  Loaded scene(scratch.write("s.toml", R"(include = ["parts/a.toml", "parts/b.toml"]
      material.m.ior = 3
      camera.eye = [1, 0, 0]
      model = {path = "parts/c.toml", translate = [7, 0, 0], loop = true})"));
  REQUIRE(scene.objects.size() == 2);
  CHECK((material_of(scene, 0).ior == 5 && material_of(scene, 1).ior == 3));
  CHECK(scene.cameras.at(0).to_world[3].x == 1);
  CHECK(scene.environment->radiance[0] == Vec3(2));
  pose(scene, 5);
  CHECK(world_bounds(scene).high == DVec3(8, 1, 1));
  scratch.write("parts/c.toml", "\nshape = 1");
  CHECK_FILE_ERROR(Loaded(scratch / "s.toml"), "c.toml:2:9: shape must be a table");
}

TEST_CASE("a sky is blue, is brightest around its sun, and turns as any map does") {
  const auto brightest = [](const Environment& map) {
    const i64 texel =
        std::ranges::max_element(map.radiance, {}, [](Vec3 color) { return color.x; }) - map.radiance.begin();
    return direction_at((Vec2(texel % map.width, texel / map.width) + 0.5f) / Vec2(map.width, map.height));
  };
  const Loaded day =
      load_text("environment = {preset = 'sky', sun_elevation = 60, sun_azimuth = 30, rotate = 60}");
  CHECK(is_near(day.lights.at(0).direction, {-0.5f, -std::sqrt(0.75f), 0}));
  CHECK(is_near(brightest(*day.environment), -day.lights[0].direction, 0.05));
  const Loaded dusk = load_text("environment = {preset = 'sky', sun_elevation = 5}");
  CHECK(dusk.lights.at(0).intensity.x > 3 * dusk.lights[0].intensity.z);
  CHECK(dusk.environment->radiance[0].z > dusk.environment->radiance[0].x);

  const Vec3 key = brightest(Environment::studio());
  CHECK(is_near(brightest(*load_text("environment = {preset = 'studio', rotate = 90}").environment),
                {key.z, key.y, -key.x}, 1e-4));
}

}  // namespace twinlight::test
