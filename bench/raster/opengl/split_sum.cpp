#include "opengl/split_sum.h"

#include "shading/microfacet.h"

namespace twinlight::bench {
namespace {

// Visits the microfacet normals of a Fibonacci lattice that mirror `out` to above the surface.
template <class Visit>
void for_each_reflection(float alpha, Vec3 out, Visit visit) {
  constexpr int kSamples = 377, kGenerator = 233;
  for (int i = 0; i < kSamples; ++i) {
    const Vec2 random = (Vec2(i * kGenerator % kSamples, i) + 0.5f) / float(kSamples);
    const Vec3 half = sample_visible_normal(alpha, out, random), in = mirrored(out, half);
    if (in.z > 0) visit(half, in, 1.0f / kSamples);
  }
}

Vec3 radiance_along(const Environment& environment, Vec3 direction) {
  const Vec2 place = map_position_of(direction) * Vec2(environment.width, environment.height);
  return environment.radiance[min_of(int(place.y), environment.height - 1) * environment.width +
                              min_of(int(place.x), environment.width - 1)];
}

// OpenGL 4.5, table 8.19. `at` runs from -1 to 1.
Vec3 cube_direction(int face, Vec2 at) {
  const Vec3 directions[] = {{1, -at.y, -at.x}, {-1, -at.y, at.x}, {at.x, 1, at.y},
                             {at.x, -1, -at.y}, {at.x, -at.y, 1},  {-at.x, -at.y, -1}};
  return unit(directions[face]);
}

}  // namespace

GLuint make_prefiltered_map(Objects& objects, const Environment& environment) {
  constexpr int kSide = 128;
  const GLuint map = objects.texture(GL_TEXTURE_CUBE_MAP, GL_RGBA16F, kSide, kSide, kRoughestLevel + 1);
  glTextureParameteri(map, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  for (int level = 0; level <= kRoughestLevel; ++level) {
    std::vector<Vec3> lobe;
    if (level == 0)
      lobe = {{0, 0, 1}};
    else
      for_each_reflection(alpha_of(float(level) / kRoughestLevel), {0, 0, 1},
                          [&](Vec3 /*half*/, Vec3 in, float /*share*/) { lobe.push_back(in); });

    const int side = kSide >> level;
    std::vector<Vec4> texels(size_t(6) * side * side);
    for (int i = 0; i < int(texels.size()); ++i) {
      const Vec2 at = (Vec2(i % side, i / side % side) + 0.5f) * (2 / float(side)) - 1.0f;
      const Basis basis = Basis::around(cube_direction(i / (side * side), at));
      Vec4 sum(0);
      for (const Vec3 in : lobe) sum += Vec4(radiance_along(environment, basis.to_world(in)), 1) * in.z;
      texels[i] = sum / sum.w;
    }
    glTextureSubImage3D(map, level, 0, 0, 0, side, side, 6, GL_RGBA, GL_FLOAT, texels.data());
  }
  return map;
}

GLuint make_albedo_table(Objects& objects) {
  constexpr int kSide = 32;
  std::vector<Vec2> texels(size_t(kSide) * kSide, Vec2(0));
  for (int i = 0; i < kSide * kSide; ++i) {
    const Vec2 at = (Vec2(i % kSide, i / kSide) + 0.5f) / float(kSide);
    const float cosine = at.x, alpha = alpha_of(at.y);
    const Vec3 out(sqrtf(1 - square(cosine)), 0, cosine);
    for_each_reflection(alpha, out, [&](Vec3 half, Vec3 in, float share) {
      const float grazing = schlick_weight(dot(out, half));
      texels[i] += Vec2(1 - grazing, grazing) * (share * ggx_visibility(alpha, cosine, in.z) * in.z /
                                                 reflection_density_factor(alpha, cosine));
    });
  }
  const GLuint table = objects.texture(GL_TEXTURE_2D, GL_RG16F, kSide, kSide);
  glTextureSubImage2D(table, 0, 0, 0, kSide, kSide, GL_RG, GL_FLOAT, texels.data());
  glTextureParameteri(table, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTextureParameteri(table, axis, GL_CLAMP_TO_EDGE);
  return table;
}

std::array<Vec3, 9> irradiance_polynomial(const Environment& environment) {
  // The cosine's factor for each term's band (1, 2/3 or 1/4), over the mean of the term's square.
  constexpr float kWeights[] = {1, 2, 2, 2, 15 / 4.0f, 15 / 4.0f, 15 / 4.0f, 5 / 16.0f, 15 / 16.0f};
  const Vec2 size(environment.width, environment.height);
  std::array<Vec3, 9> factors = {};
  for (int i = 0; i < int(environment.radiance.size()); ++i) {
    const Vec2 at = (Vec2(i % environment.width, i / environment.width) + 0.5f) / size;
    const Vec3 d = direction_at(at);
    const float share_of_sphere = kPi / 2 * sinf(kPi * at.y) / (size.x * size.y);
    const float terms[] = {
        1, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, 3 * d.z * d.z - 1, d.x * d.x - d.y * d.y};
    for (size_t k = 0; k < factors.size(); ++k)
      factors[k] += environment.radiance[i] * (terms[k] * kWeights[k] * share_of_sphere);
  }
  return factors;
}

}  // namespace twinlight::bench
