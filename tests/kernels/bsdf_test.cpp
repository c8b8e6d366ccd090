// The material's sampler against its own density, and its lobes against the conservation of energy.
#include "chi_square.h"
#include "core/sampler.h"
#include "shading/albedo_tables.h"
#include "shading/bsdf_sampler.h"
#include "test_device.h"

namespace twinlight::test {
namespace {

struct Example {
  const char* name;
  Material material;
  bool is_front = true;
};

constexpr float kRough = 0.55f;
const Example kExamples[] = {
    {"matte", {.metallic = 0, .specular = 0}},
    {"plastic", {.metallic = 0, .roughness = kRough}},
    {"metal", {.roughness = kRough}},
    {"half metal", {.metallic = 0.5f, .ior = 2}},
    {"sheen", {.metallic = 0, .sheen_color = Vec3(1), .sheen_roughness = 0.4f}},
    {"clearcoat", {.roughness = 0.8f, .clearcoat = 1, .clearcoat_roughness = kRough}},
    {"thin glass", {.metallic = 0, .roughness = kRough, .transmission = 1}},
    {"into a solid", {.metallic = 0, .roughness = 0.8f, .transmission = 1, .thickness = 1}},
    {"out of a solid", {.metallic = 0, .roughness = 0.7f, .transmission = 1, .thickness = 1}, false},
    {"brushed metal", {.roughness = 0.45f, .anisotropy = 0.7f}},
    {"leaf", {.metallic = 0, .roughness = kRough, .translucency = 0.6f}},
    {"all layers",
     {.metallic = 0.2f,
      .roughness = 0.8f,
      .ior = 1.8f,
      .transmission = 0.5f,
      .thickness = 1,
      .sheen_color = Vec3(0.5f),
      .sheen_roughness = 0.8f,
      .clearcoat = 0.7f,
      .clearcoat_roughness = 0.6f,
      .translucency = 0.3f}},
};

// White, on the plane z = 0, with the device's tables copied to the host.
class Patch {
 public:
  explicit Patch(const Example& example) : materials_{example.material}, is_front_(example.is_front) {
    static Device device = make_device();
    AlbedoTables tables;
    const AlbedoTable table = tables.tabulate(device, materials_);
    const auto copy = [&](size_t number) {
      device.copy(entries_.data() + number * kEntries, table.grid.entries + number * kEntries, kEntries);
    };
    copy(AlbedoTable::kReflection);
    if (example.material.has_sheen()) copy(AlbedoTable::kSheen);
    if (example.material.has_volume()) copy(AlbedoTable::kFirstGlass);
  }

  BsdfSampler seen_from(float cosine, Vec3 normal = {0, 0, 1}) {
    const Material& m = materials_[0];
    const Vec3 up(0, 0, 1);
    const Surface surface = {.material = &m,
                             .geometric_normal = up,
                             .smooth_normal = up,
                             .normal = normal,
                             .is_front = is_front_,
                             .is_layered = true,
                             .base_color = Vec3(1),
                             .reflectance = Vec3(head_on_reflectance(m.ior)),
                             .specular = m.specular,
                             .metallic = m.metallic,
                             .roughness = m.roughness,
                             .transmission = m.transmission,
                             .clearcoat = m.clearcoat,
                             .clearcoat_roughness = m.clearcoat_roughness,
                             .sheen_roughness = m.sheen_roughness,
                             .clearcoat_normal = up,
                             .sheen_color = m.sheen_color,
                             .translucency = m.translucency,
                             .anisotropy = m.anisotropy,
                             .translucency_color = Vec3(1),
                             .rough_direction = {1, 0, 0},
                             .is_anisotropic = m.anisotropy > 0};
    return {surface, on_sphere(cosine, 0.1f), {{entries_.data(), AlbedoTable::kSide}}};
  }

 private:
  static constexpr size_t kEntries = size_t(AlbedoTable::kSide) * AlbedoTable::kSide;

  std::vector<Material> materials_;
  std::vector<Aligned<Vec2>> entries_{3 * kEntries};
  bool is_front_;
};

template <Lobes kLobes>
double surprise_of(const BsdfSampler& sampled, const BsdfSampler& claimed) {
  const auto sample = [&](Dice& dice) -> std::optional<Vec3> {
    const float choice = dice.fraction();
    const BsdfSample one = sampled.sample<kLobes>(dice.square(), choice);
    return one.density > 0 ? std::optional(one.direction) : std::nullopt;
  };
  return surprise_of_directions(
      sample, [&](Vec3 in) { return claimed.respond<kLobes>(in).density; }, {}, 50000);
}

}  // namespace

TEST_CASE("every material samples directions with the density that it claims") {
  for (const Example& example : kExamples) {
    Patch patch(example);
    for (const BsdfSampler& bsdf :
         {patch.seen_from(0.9f), patch.seen_from(0.3f), patch.seen_from(0.7f, on_sphere(0.95f, 0.4f))}) {
      INFO(std::string(example.name));
      CHECK(surprise_of<Lobes::all>(bsdf, bsdf) < kMostSurprise);
    }
  }
}

TEST_CASE("so do the soft and the sharp lobes alone") {
  Patch patch(std::end(kExamples)[-1]);
  const BsdfSampler bsdf = patch.seen_from(0.5f);
  CHECK(surprise_of<Lobes::soft>(bsdf, bsdf) < kMostSurprise);
  CHECK(surprise_of<Lobes::sharp>(bsdf, bsdf) < kMostSurprise);
}

TEST_CASE("the chi-square test notices a roughness that is off by a twentieth") {
  Patch right({"", {.roughness = 0.6f}}), wrong({"", {.roughness = 0.63f}});
  CHECK(surprise_of<Lobes::all>(right.seen_from(0.7f), wrong.seen_from(0.7f)) > kMostSurprise);
}

TEST_CASE("a white material scatters all light, at any angle and roughness") {
  for (Example example : kExamples)
    for (const float roughness : {0.0f, 0.2f, 0.5f, 1.0f}) {
      Material& m = example.material;
      m.roughness = m.sheen_roughness = m.clearcoat_roughness = roughness;
      Patch patch(example);
      for (const float cosine : {1.0f, 0.7f, 0.3f, 0.1f}) {
        const u32 samples = m.has_sheen() ? 65536 : 4096;  // smooth sheen is a narrow lobe
        const BsdfSampler bsdf = patch.seen_from(cosine);
        double sum = 0;
        for (u32 i = 0; i < samples; ++i) {
          const Sampler sampler(1, i);
          sum += bsdf.sample<Lobes::all>(sampler.square(1), sampler.fraction(0)).weight.x;
        }
        INFO(std::string(example.name), ", roughness ", roughness, ", cosine ", cosine);
        CHECK(sum / samples == doctest::Approx(1).epsilon(m.anisotropy > 0 ? 0.03 : 0.015).scale(0));
      }
    }
}

}  // namespace twinlight::test
