#include "render/stage.h"

#include "render/options.h"

#include <numeric>

namespace twinlight::test {
namespace {

template <class Combine>
double fold(const Picture& picture, int channel, double total, Combine combine) {
  for (size_t i = channel; i < picture.values.size(); i += picture.channels)
    total = combine(total, picture.values[i]);
  return total;
}

std::vector<Renderer> start_renderers() {
  std::vector<Renderer> all;
  DeviceInfo cpu = query_cpu();
  all.emplace_back(cpu);
#ifdef TWINLIGHT_HAS_PORTABLE
  if (std::exchange(cpu.architecture, "portable") != "portable") all.emplace_back(cpu);
#endif
  for (const DeviceInfo& gpu : query_gpus())
    if (gpu.problem.empty()) all.emplace_back(gpu);
  return all;
}

}  // namespace

Picture::Picture(const Pixels& pixels)
    : width(pixels.width), height(pixels.height), channels(pixels.channels) {
  const auto take = [&](auto span) { values.assign(span.begin(), span.end()); };
  if (pixels.type == ChannelType::uint8) take(pixels.values<u8>());
  if (pixels.type == ChannelType::uint32) take(pixels.values<u32>());
  if (pixels.type == ChannelType::float32) take(pixels.values<float>());
}

double Picture::mean(int channel) const { return fold(*this, channel, 0, std::plus()) / width / height; }

double Picture::least(int channel) const {
  return fold(*this, channel, INFINITY, [](double a, double b) { return b < a || std::isnan(b) ? b : a; });
}

double Picture::most(int channel) const {
  return fold(*this, channel, -INFINITY, [](double a, double b) { return b > a || std::isnan(b) ? b : a; });
}

size_t Picture::count(double value, int channel) const {
  return size_t(
      fold(*this, channel, 0, [&](double total, double own) { return total + double(own == value); }));
}

double relative_error(const Picture& picture, const Picture& reference) {
  double difference = 0, total = 0;
  for (int y = 0; y < picture.height; ++y)
    for (int x = 0; x < picture.width; ++x) {
      difference += glm::dot(glm::abs(picture.rgb(x, y) - reference.rgb(x, y)), DVec3(1));
      total += glm::dot(reference.rgb(x, y), DVec3(1));
    }
  return difference / total;
}

Light point_light(DVec3 position, float intensity) {
  return {.intensity = Vec3(intensity), .position = position};
}

std::vector<Renderer>& renderers() {
  static std::vector<Renderer> all = start_renderers();
  return all;
}

void on_every_device(const std::function<void(Renderer&)>& test) {
  for (Renderer& renderer : renderers()) {
    INFO("on ", renderer.device().id(), " (", renderer.device().architecture, ")");
    test(renderer);
  }
}

Material matte(Vec3 albedo) { return {.base_color = Vec4(albedo, 1), .metallic = 0, .specular = 0}; }

Material unlit(Vec3 color, float alpha) {
  return {.base_color = Vec4(color, alpha),
          .alpha_mode = alpha < 1 ? AlphaMode::blend : AlphaMode::opaque,
          .unlit = true};
}

Material glowing(Vec3 radiance) {
  Material material = matte(Vec3(0));
  material.emission = radiance;
  return material;
}

DMat4 moved(DVec3 offset) { return glm::translate(DMat4(1), offset); }

DMat4 turned(double degrees, DVec3 axis) { return glm::rotate(DMat4(1), degrees * kRadiansPerDegree, axis); }

Primitive& Stage::add(const std::vector<Vec3>& positions, std::vector<u32> indices, const Material& material,
                      const DMat4& to_world, Topology topology) {
  if (indices.empty()) {
    indices.resize(positions.size());
    std::iota(indices.begin(), indices.end(), 0);
  }
  const Primitive primitive = {.topology = topology,
                               .material = u32(scene.materials.size()),
                               .first_index = u32(scene.indices.size()),
                               .element_count = u32(indices.size() / size_t(topology)),
                               .first_position = u32(scene.positions.size()),
                               .vertex_count = u32(positions.size())};
  scene.positions.insert(scene.positions.end(), positions.begin(), positions.end());
  scene.indices.insert(scene.indices.end(), indices.begin(), indices.end());
  scene.materials.push_back(material);
  scene.material_names.emplace_back();
  scene.objects.push_back({"", u32(scene.meshes.size()), to_world});
  return scene.meshes.emplace_back().primitives.emplace_back(primitive);
}

Primitive& Stage::add_card(float z, float half, const Material& material, const DMat4& to_world) {
  Primitive& card = add({{-half, -half, z}, {half, -half, z}, {half, half, z}, {-half, half, z}},
                        {0, 1, 2, 0, 2, 3}, material, to_world);
  card.first_uv[0] = u32(scene.uvs.size());
  scene.uvs.insert(scene.uvs.end(), {{0, 1}, {1, 1}, {1, 0}, {0, 0}});
  return card;
}

Primitive& Stage::add_cube(const Material& material, const DMat4& to_world) {
  std::vector<Vec3> corners(8);
  for (int i = 0; i < 8; ++i) corners[i] = Box{Vec3(-1), Vec3(1)}.corner(i);
  return add(corners, {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5},
             material, to_world);
}

Primitive& Stage::add_sphere(const Material& material, const DMat4& to_world, int rings) {
  const int around = 2 * rings;
  std::vector<Vec3> points;
  std::vector<u32> indices;
  for (int ring = 0; ring <= rings; ++ring)
    for (int i = 0; i < around; ++i) {
      const bool is_pole = ring == 0 || ring == rings;
      points.push_back(is_pole ? Vec3(0, ring ? -1 : 1, 0)
                               : direction_at(Vec2(i, ring) / Vec2(around, rings)));
      const u32 a = ring * around + i, b = ring * around + (i + 1) % around;
      if (ring < rings) indices.insert(indices.end(), {a, b, b + around, a, b + around, a + around});
    }
  Primitive& sphere = add(points, indices, material, to_world);
  sphere.first_normal = u32(scene.normals.size());
  scene.normals.insert(scene.normals.end(), points.begin(), points.end());
  return sphere;
}

TextureSlot Stage::add_texture(Image image, Texture sampling) {
  sampling.image = scene.add_image(std::move(image));
  scene.textures.push_back(sampling);
  return {.texture = u32(scene.textures.size() - 1)};
}

void Stage::add_sun(Vec3 direction) {
  scene.lights.push_back({.kind = LightKind::sun, .intensity = Vec3(kPi), .direction = unit(direction)});
}

std::vector<Picture> Stage::render(Renderer& renderer, const std::vector<Pass>& passes) const {
  FrameRequest wanted = request;
  wanted.passes = {};
  for (const Pass pass : passes) wanted.passes.add(pass);
  renderer.load(std::make_shared<Scene>(scene));
  renderer.render({&camera, 1}, wanted);
  std::vector<Picture> pictures;
  pictures.reserve(passes.size());
  for (const Pass pass : passes) pictures.emplace_back(renderer.download(pass));
  return pictures;
}

void in_every_mode(Stage stage, const std::function<void(const Stage&, Renderer&)>& test) {
  for (const Mode mode : {Mode::raster, Mode::hybrid, Mode::path}) {
    INFO(name_of(mode));
    stage.request.mode = mode;
    on_every_device([&](Renderer& renderer) { test(stage, renderer); });
  }
}

}  // namespace twinlight::test
