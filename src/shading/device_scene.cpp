#include "shading/device_scene.h"

#include <algorithm>

#include "scene/inspect.h"

namespace twinlight {
namespace {

// A scene is moved to the origin when it lies this many times its own size away.
constexpr double kFarAway = 16;
constexpr u32 kMostGuideEntries = 1 << 16;

struct IndexRange {
  u32 first_element, first_index, first_position, corners;
};

struct ResolveIndices {
  const IndexRange* ranges;
  u32 range_count;
  const u32* indices;
  Corners* elements;

  TL_INLINE void operator()(u32 element) const {
    const u32 primitive =
        find_interval(0, range_count, element, [&](u32 i) { return ranges[i].first_element; });
    const IndexRange range = ranges[primitive];
    const u32* own = indices + range.first_index + size_t(element - range.first_element) * range.corners;
    const auto vertex = [&](u32 corner) {
      return range.first_position + own[min_of(corner, range.corners - 1)];
    };
    elements[element] = {{vertex(0), vertex(1), vertex(2)}, primitive};
  }
};

bool reads_plain_uvs(const Material& material) {
  int used = 0, plain = 0;
  for_each_slot(material, [&](const TextureSlot& slot, TexelUse /*use*/) {
    used += slot.texture != kNone;
    plain += slot.texture != kNone && slot.uv_set == 0 && slot.offset == Vec2(0) &&
             slot.u_axis == Vec2(1, 0) && slot.v_axis == Vec2(0, 1);
  });
  return used > 0 && plain == used;
}

PrimitiveLayout layout_of(const Primitive& p, const Material& material) {
  const auto offset = [&](u32 first) { return first - p.first_position; };  // wraps, and wraps back
  return {p.material,
          p.topology,
          p.first_normal != kNone,
          p.first_tangent != kNone,
          p.first_color != kNone,
          {p.first_uv[0] != kNone, p.first_uv[1] != kNone},
          p.first_uv[0] != kNone && reads_plain_uvs(material),
          material.is_layered(),
          offset(p.first_normal),
          offset(p.first_tangent),
          offset(p.first_color),
          {offset(p.first_uv[0]), offset(p.first_uv[1])}};
}

// Gershgorin's bound on the largest eigenvalue of M^T M. It is exact unless the map shears.
double largest_stretch(const DMat3& m) {
  double most = 0;
  for (int i = 0; i < 3; ++i) {
    double sum = 0;
    for (int j = 0; j < 3; ++j) sum += std::abs(glm::dot(m[i], m[j]));
    most = max_of(most, sum);
  }
  return std::sqrt(most);
}

PlacedObject place(DMat4 to_world, DVec3 origin, u32 first_id, u32 first_element) {
  to_world[3] -= DVec4(origin, 0);
  const DMat3 m(to_world);
  const DMat3 adjugate_rows(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
  const double determinant = glm::dot(m[0], adjugate_rows[0]), size = largest_stretch(adjugate_rows);
  const double scale = size > 0 ? std::copysign(1 / size, determinant < 0 ? -1 : 1) : 0;
  return {Affine::from(to_world),
          {Vec3(adjugate_rows[0] * scale), Vec3(adjugate_rows[1] * scale), Vec3(adjugate_rows[2] * scale)},
          float(determinant * scale),
          float(largest_stretch(m)),
          determinant < 0,
          first_id,
          first_element};
}

template <class T>
const Aligned<T>* aligned(const T* array) {
  return reinterpret_cast<const Aligned<T>*>(array);
}

std::vector<u32> input_numbers_of(const Scene& scene) {
  if (std::ranges::all_of(scene.meshes, [](const Mesh& mesh) { return mesh.input_numbers.empty(); }))
    return {};
  std::vector<u32> numbers;
  for (const Mesh& mesh : scene.meshes) {
    u32 element = 0;
    for (const Primitive& primitive : mesh.primitives)
      for (u32 i = 0; i < primitive.element_count; ++i, ++element)
        numbers.push_back(element < mesh.input_numbers.size() ? mesh.input_numbers[element] : element);
  }
  return numbers;
}

}  // namespace

DeviceScene::DeviceScene(Device& device, std::shared_ptr<const Scene> scene) : shape_arrays_(device) {
  update(device, std::move(scene), SceneChanges::all());
}

void DeviceScene::update(Device& device, std::shared_ptr<const Scene> scene, const SceneChanges& changes) {
  source_ = std::move(scene);
  if (changes.materials || changes.textures) upload_materials(device, changes.textures);
  if (changes.shapes) {
    shape_arrays_ = Workspace(device);
    meshes_.clear();
    has_strokes_ = false;
    view_.guide_shift = 0;
    upload_meshes(device);
    place_objects();
  }
  if (changes.materials || changes.shapes) {
    std::vector<PrimitiveLayout> layouts;
    for (const Mesh& mesh : source_->meshes)
      for (const Primitive& primitive : mesh.primitives)
        layouts.push_back(layout_of(primitive, source_->materials[primitive.material]));
    view_.primitives = primitives_.assign(device, layouts);
  }
  upload_lights(device);
  if (changes.environment) upload_environment(device);
}

void DeviceScene::upload_materials(Device& device, bool with_textures) {
  std::vector<Material> materials = source_->materials;
  const std::vector<TextureUse> uses = renumber_textures(materials);
  if (with_textures) {
    textures_ = {};
    textures_ = Textures(device, *source_, uses);
  }
  view_.textures = textures_.view();
  view_.albedo_table = albedos_.tabulate(device, materials);
  view_.materials = materials_.assign(device, materials);
  view_.has_layers = std::ranges::any_of(materials, &Material::is_layered);
  view_.has_thin_glass = std::ranges::any_of(materials, &Material::is_thin_glass);
  view_.has_glass = std::ranges::any_of(materials, &Material::is_glass);
  view_.has_blending = std::ranges::count(materials, AlphaMode::blend, &Material::alpha_mode) > 0;
}

void DeviceScene::upload_meshes(Device& device) {
  const Scene& scene = *source_;
  std::vector<IndexRange> ranges;
  const std::vector<Box> boxes = mesh_boxes(scene);
  u32 element_count = 0;
  for (const Mesh& mesh : scene.meshes) {
    MeshRange& own = meshes_.emplace_back(MeshRange{element_count, 0, boxes[meshes_.size()]});
    for (const Primitive& primitive : mesh.primitives) {
      ranges.push_back(
          {element_count, primitive.first_index, primitive.first_position, u32(primitive.topology)});
      element_count += primitive.element_count;
      has_strokes_ |= primitive.topology != Topology::triangles;
    }
    own.element_count = element_count - own.first_element;
  }

  view_.input_numbers = shape_arrays_.copy_of(input_numbers_of(scene));
  view_.positions = shape_arrays_.copy_of(scene.positions);
  view_.normals = shape_arrays_.copy_of(scene.normals);
  view_.tangents = aligned(shape_arrays_.copy_of(scene.tangents));
  view_.colors = aligned(shape_arrays_.copy_of(scene.colors));
  view_.uvs = aligned(shape_arrays_.copy_of(scene.uvs));
  auto* elements = shape_arrays_.array<Corners>(element_count);
  view_.elements = elements;
  Workspace work(device);
  device.for_each(element_count, ResolveIndices{work.copy_of(ranges), u32(ranges.size()),
                                                work.copy_of(scene.indices), elements});
}

DVec3 DeviceScene::best_origin() const {
  Bounds all;
  for (u32 i = 0; i < source_->objects.size(); ++i)
    if (!source_->objects[i].is_hidden())
      all.add(around_corners(meshes_[source_->objects[i].mesh].box, to_world(i)));
  if (all.is_empty() || glm::length(all.center()) <= kFarAway * glm::length(all.high - all.low))
    return DVec3(0);
  return Vec3(all.center());  // a float holds it exactly
}

bool DeviceScene::follow_with_origin(Device& device) {
  if (glm::length(DVec3(bounds_.center())) <= kFarAway * glm::length(DVec3(bounds_.size()))) return false;
  const DVec3 origin = best_origin();
  if (std::exchange(origin_, origin) == origin) return false;
  for (u32 object = 0; object < objects_.size(); ++object) place_object(object);
  find_bounds();
  device.copy(objects_on_device_, objects_.data(), objects_.size());
  view_.origin = origin_;
  upload_lights(device);
  return true;
}

void DeviceScene::place_objects() {
  const Scene& scene = *source_;
  origin_ = best_origin();
  objects_.resize(scene.objects.size());
  object_boxes_.resize(scene.objects.size());
  std::vector<u32> first_ids;
  u32 id_count = 0;
  for (u32 i = 0; i < scene.objects.size(); ++i) {
    objects_[i].first_id = first_ids.emplace_back(id_count);
    place_object(i);
    id_count += meshes_[scene.objects[i].mesh].element_count;
  }
  find_bounds();

  // With several entries for each object, most ids need no search.
  const u64 wanted_entries = clamp_to<u64>(u64(1024) * objects_.size(), 2, kMostGuideEntries);
  while (id_count >> view_.guide_shift > wanted_entries) ++view_.guide_shift;
  std::vector<u32> guide((id_count >> view_.guide_shift) + 2);
  for (u32 entry = 0, object = 0; entry < guide.size(); guide[entry++] = object)
    while (object + 1 < first_ids.size() && first_ids[object + 1] <= u64(entry) << view_.guide_shift)
      ++object;

  view_.objects = objects_on_device_ = shape_arrays_.copy_of(objects_);
  view_.first_ids = shape_arrays_.copy_of(first_ids);
  view_.object_guide = shape_arrays_.copy_of(guide);
  view_.origin = origin_;
}

void DeviceScene::place_object(u32 object) {
  const MeshRange& mesh = meshes_[source_->objects[object].mesh];
  objects_[object] = place(to_world(object), origin_, objects_[object].first_id, mesh.first_element);
  const Bounds bounds = around_corners(mesh.box, to_world(object));
  object_boxes_[object] = {bounds.low - origin_, bounds.high - origin_};
}

void DeviceScene::find_bounds() {
  Box all = Box::empty();
  for (size_t i = 0; i < objects_.size(); ++i)
    if (objects_[i].stretch > 0) all = merge(all, object_boxes_[i]);
  bounds_ = all.is_empty() ? Box{} : all;
}

void DeviceScene::move_objects(Device& device, std::span<const ObjectMove> moves) {
  if (moves.empty()) return;
  for (const ObjectMove& move : moves) place_object(move.object);
  find_bounds();
  const auto [first, last] = std::ranges::minmax(moves, {}, &ObjectMove::object);
  device.copy(objects_on_device_ + first.object, &objects_[first.object], last.object + 1 - first.object);
}

void DeviceScene::move_vertices(Device& device, u32 mesh, const Vec3* positions, const Vec3* normals,
                                const Box& box) {
  const LooseVertices& loose = source_->meshes[mesh].loose.value();
  device.copy(const_cast<Vec3*>(view_.positions) + loose.first_position, positions, loose.count);
  if (normals) device.copy(const_cast<Vec3*>(view_.normals) + loose.first_normal, normals, loose.count);
  meshes_[mesh].box = box;
  for (u32 object = 0; object < objects_.size(); ++object)
    if (source_->objects[object].mesh == mesh) place_object(object);
  find_bounds();
}

void DeviceScene::upload_lights(Device& device) {
  std::vector<PunctualLight> lights;
  for (const Light& light : source_->lights) lights.push_back(PunctualLight::of(light, origin_));
  view_.lights = lights_.assign(device, lights);
  view_.light_count = u32(lights.size());
}

void DeviceScene::upload_environment(Device& device) {
  const Environment black;
  const Environment& map = source_->environment ? *source_->environment : black;
  view_.environment = {environment_.assign(device, map.radiance), map.width, map.height};
}

}  // namespace twinlight
