// What there is to render, on the host. It knows no file format and no device. Space is glTF's: right-handed,
// with +Y up.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/geometry.h"
#include "scene/environment.h"
#include "scene/material.h"
#include "scene/rig.h"

namespace twinlight {

/// The value is the number of corners of one element.
enum class Topology : u8 { points = 1, lines = 2, triangles = 3 };

/// Elements of one kind, with one material. Each `first_` is a place in the scene's array of that name, or
/// kNone where the primitive lacks the attribute. Indices count from those places, which primitives may
/// share.
struct Primitive {
  Topology topology = Topology::triangles;
  u32 material = 0;
  u32 first_index = 0, element_count = 0;
  u32 first_position = 0, vertex_count = 0;
  u32 first_normal = kNone;   // without normals, triangles are flat and points and lines are unlit
  u32 first_tangent = kNone;  // without tangents, a normal map follows each triangle's own UV directions
  u32 first_color = kNone;
  u32 first_uv[2] = {kNone, kNone};
};

/// Vertices that a renderer may be given anew: all of one mesh's, which no other mesh uses.
struct LooseVertices {
  u32 first_position = 0, first_normal = kNone, count = 0;
  /// With normals: for each vertex the first that had the same place and normal, as across a seam of UVs. One
  /// whose normal is zero is its own.
  std::vector<u32> twins;
};

struct Mesh {
  std::vector<Primitive> primitives;
  std::optional<LooseVertices> loose;
  /// Where each element stood in its file, if a reader has sorted them into primitives. Those past its end
  /// stand where they are.
  std::vector<u32> input_numbers;
};

/// RGBA with a byte a channel, red lowest, and straight alpha. The first row is at v = 0.
struct Image {
  int width = 0, height = 0;
  std::vector<u32> texels;
};

enum class Wrap : u8 { repeat, clamp, mirror };

struct Texture {
  u32 image = 0;
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  bool nearest = false;  // magnified texels are sharp squares
};

struct Scene {
  std::vector<Vec3> positions, normals;
  std::vector<Vec4> tangents;  // w is the sign of the bitangent
  std::vector<Vec4> colors;    // linear
  std::vector<Vec2> uvs;
  std::vector<u32> indices;

  std::vector<Mesh> meshes;
  std::vector<Object> objects;
  std::vector<Material> materials;  // the material pass numbers them from 1
  std::vector<std::string> material_names;
  std::vector<Texture> textures;
  std::vector<std::shared_ptr<const Image>> images;  // shared, so that a scene is quick to copy
  std::vector<Light> lights;
  std::vector<Camera> cameras;
  std::optional<Environment> environment;
  Rig rig;  // empty unless something moves

  /// What the input offers to choose from. Only the chosen ones were read.
  std::vector<std::string> variant_names, clip_names;

  /// The files that the input names, such as textures. No output may replace one.
  std::vector<std::filesystem::path> linked_files;

  /// Gives its number.
  u32 add_image(Image image) {
    images.push_back(std::make_shared<const Image>(std::move(image)));
    return u32(images.size() - 1);
  }
};

}  // namespace twinlight
