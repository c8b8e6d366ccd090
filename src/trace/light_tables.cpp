#include "trace/light_tables.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "trace/placed_triangles.h"

namespace twinlight {
namespace {

struct DescribeEmitter {
  SceneView scene;
  PlacedTriangles placed;
  Emitter* emitters;
  float* powers;

  TL_INLINE void operator()(u32 number) const {
    const u32 id = placed.id_of(number);
    const Element element(scene, id);
    const Material& material = scene.materials[element.primitive(scene).material];
    const Triangle triangle = element.in_world(scene);
    const Vec3 normal = unit_at_any_scale(triangle.normal());
    const float area = 0.5f * dot(normal, triangle.normal());
    emitters[number] = {
        triangle,
        scene.objects[element.object].is_mirrored ? -normal : normal,
        material.emission,
        area,
        id,
        material.double_sided,
        material.emission_texture.texture != kNone || material.alpha_mode != AlphaMode::opaque};

    // The middles of the triangle's four quarters. Light that they miss is still found by rays that meet it.
    float radiance = 0;
    for (const Vec2 sixths : {Vec2(1, 1), Vec2(4, 1), Vec2(1, 4), Vec2(2, 2)})
      radiance += 0.25f * luminance(emission_at(scene, element, {sixths / 6.0f, {0.5f, 0}, {0, 0.5f}}));
    const float power = kPi * radiance * area;
    powers[number] = power < kInfinity ? power : 0;
  }
};

// The mean brightness over a texel's square. Bilinear filtering lets in an eighth of each neighbour.
struct MeasureTexel {
  EnvironmentMap map;
  float* brightness;

  TL_INLINE void operator()(int x, int y, int /*layer*/) const {
    float sum = 0;
    for (int down = -1; down <= 1; ++down) {
      const Vec3* row = map.texels + size_t(clamp_from_zero(y + down, map.height - 1)) * map.width;
      for (int across = -1; across <= 1; ++across)
        sum += luminance(row[(x + across + map.width) % map.width]) * (down ? 0.125f : 0.75f) *
               (across ? 0.125f : 0.75f);
    }
    brightness[size_t(y) * map.width + x] = sum;
  }
};

struct TabulateRow {
  const float* brightness;
  u32 width, height;
  float ignored_brightness;
  float* column_starts;
  double* shares;  // of the mean brightness over the sphere

  TL_INLINE void operator()(u32 row) const {
    const float* own = brightness + size_t(row) * width;
    const double sum = write_starts(column_starts + size_t(row) * (width + 1), width,
                                    [&](u32 x) { return max_of(own[x] - ignored_brightness, 0.0f); });
    const double step = double(kPi) / height;
    shares[row] = sum / width * sin((row + 0.5) * step) * sin(0.5 * step);
  }
};

// That of a sphere around the scene.
double cross_section(const DeviceScene& scene) { return kPi / 4 * square(length(scene.bounds().size())); }

double punctual_power(const DeviceScene& scene) {
  double power = 0;
  for (const Light& light : scene.source().lights) {
    const double cone = light.kind == LightKind::spot ? 2 * kPi * (1 - std::cos(light.outer_angle)) : 4 * kPi;
    power += luminance(light.intensity) * (light.kind == LightKind::sun ? cross_section(scene) : cone);
  }
  return power;
}

// Power says little about what reaches the picture: a lamp can outshine the sky, indoors. So chances go by
// its square root, and have a floor. They are sixteenths, which stratified samples divide up without noise.
void share_among_kinds(const std::array<double, LightSampler::kKinds>& powers, float* starts) {
  const double most = std::ranges::max(powers);
  if (!(most > 0)) return;
  write_starts(starts, LightSampler::kKinds,
               [&](u32 kind) { return powers[kind] > 0 ? max_of(std::sqrt(powers[kind] / most), 0.25) : 0; });
  for (u32 kind = 0; kind < LightSampler::kKinds; ++kind) starts[kind] = std::round(starts[kind] * 16) / 16;
}

}  // namespace

LightTables::LightTables(Device& device, const DeviceScene& scene) : arrays_(device) {
  share_among_kinds(
      {punctual_power(scene), tabulate_emitters(device, scene), tabulate_environment(device, scene)},
      sampler_.kind_starts);
  const auto shines = [](const Material& m) { return m.unlit || largest(m.emission) > 0; };
  sampler_.can_be_met = scene.source().environment || std::ranges::any_of(scene.source().materials, shines);
}

double LightTables::tabulate_emitters(Device& device, const DeviceScene& scene) {
  Workspace work(device);
  const PlacedTriangles placed =
      list_triangles(work, scene, [](const Material& m) { return !m.unlit && largest(m.emission) > 0; });
  const Buffer<float> device_powers(device, placed.count);
  auto* emitters = arrays_.array<Emitter>(placed.count);
  device.for_each(placed.count, DescribeEmitter{scene.view(), placed, emitters, device_powers.data()});

  const std::vector<float> powers = device_powers.download();
  std::vector<float> starts(powers.size() + 1);
  const double power = write_starts(starts.data(), placed.count, [&](u32 i) { return powers[i]; });
  sampler_.emitters = {{arrays_.copy_of(starts), placed.count}, emitters};
  return power;
}

double LightTables::tabulate_environment(Device& device, const DeviceScene& scene) {
  const EnvironmentMap& map = scene.view().environment;
  const u32 width = map.width, height = map.height;
  if (width * height == 1) return 0;  // sampling the material is the best way to find an even light
  const Buffer<float> brightness(device, size_t(width) * height);
  device.for_each_pixel(map.width, map.height, 1, MeasureTexel{map, brightness.data()});
  const Buffer<double> device_shares(device, height);
  TabulateRow tabulate = {
      brightness.data(),   width, height, 0, arrays_.array<float>(size_t(width + 1) * height),
      device_shares.data()};
  device.for_each(height, tabulate);
  std::vector<double> shares = device_shares.download();
  const double mean = std::reduce(shares.begin(), shares.end());

  // For the same reason, the table holds only what stands out: Karlík et al. 2019, "MIS Compensation".
  tabulate.ignored_brightness = float(0.9 * mean);
  device.for_each(height, tabulate);
  shares = device_shares.download();
  std::vector<float> starts(height + 1);
  const double tabulated = write_starts(starts.data(), height, [&](u32 row) { return shares[row]; });
  sampler_.environment = {{arrays_.copy_of(starts), height}, tabulate.column_starts, width};
  return 4 * kPi * tabulated * cross_section(scene);
}

}  // namespace twinlight
