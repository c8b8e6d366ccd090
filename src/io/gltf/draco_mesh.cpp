#include "io/gltf/draco_mesh.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

namespace twinlight::gltf {

// After the Draco bitstream specification, "Connectivity Decoder". Other faults are left to the decoder.
DracoCounts draco_counts(const Document& document, Json extension) {
  constexpr double kMostPerByte = 1024;
  const std::string_view bytes = as_text(document.view(extension["bufferView"]).bytes());
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::DracoHeader header = {};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return {};
  const int version = 10 * header.version_major + header.version_minor;
  if (draco::GeometryMetadata metadata; version >= 13 && (header.flags & METADATA_FLAG_MASK) != 0 &&
                                        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
    return {};
  const auto next = [&](bool is_varint) {
    u32 number = 0;
    return (is_varint ? draco::DecodeVarint(&number, &buffer) : buffer.Decode(&number)) ? number : 0;
  };
  DracoCounts counts;
  if (header.encoder_type == draco::POINT_CLOUD) {
    counts.points = next(false);
  } else if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
    counts.faces = next(version >= 22);
    counts.points = next(version >= 22);
  } else if (u8 traversal = 0; buffer.Decode(&traversal)) {
    if (version < 22) next(version >= 20);
    counts.points = next(version >= 20);
    counts.faces = next(version >= 20);
  }
  if (max_of(counts.faces, counts.points) > kMostPerByte * double(bytes.size()))
    extension.fail(fmt::format("{} triangles and {} vertices cannot come from {} bytes", counts.faces,
                               counts.points, bytes.size()));
  return counts;
}

DracoMesh::DracoMesh(const Document& document, Json extension) {
  const std::string_view bytes = as_text(document.view(extension["bufferView"]).bytes());
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
  is_mesh_ = type.ok() && type.value() == draco::TRIANGULAR_MESH;
  try {
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("the data is broken: " + decoded.status().error_msg_string());
    points_ = std::move(decoded).value();
  } catch (const std::length_error&) {
    extension.fail("the data is broken: it states an impossible size");
  }
}

u32 DracoMesh::vertex_count() const { return points_->num_points(); }

u32 DracoMesh::triangle_count() const {
  return is_mesh_ ? static_cast<const draco::Mesh&>(*points_).num_faces() : 0;
}

void DracoMesh::read_triangles(u32* indices) const {
  for (draco::FaceIndex face(0); face < triangle_count(); ++face)
    for (const draco::PointIndex& corner : static_cast<const draco::Mesh&>(*points_).face(face))
      *indices++ = corner.value();
}

void DracoMesh::read_attribute(Json id, Shape shape, bool normalized, float* out) const {
  const draco::PointAttribute* attribute = points_->GetAttributeByUniqueId(u32(id.integer()));
  if (!attribute || !attribute->buffer()) id.fail("the compressed data has no such attribute");
  const u8 components = attribute->num_components();
  shape.check(id, components);
  // Whether integers are normalized is for the accessor to say, and not all encoders tell Draco too.
  draco::GeometryAttribute values = *attribute;
  if (normalized) values.set_normalized(true);
  const u32 count = vertex_count();
  for (draco::PointIndex point(0); point < count; ++point, out += shape.most) {
    const draco::AttributeValueIndex index = attribute->mapped_index(point);
    if (index.value() >= attribute->size() || !values.ConvertValue(index, std::int8_t(components), out))
      id.fail("the compressed attribute is broken");
    std::fill(out + components, out + shape.most, 1.0f);
  }
}

}  // namespace twinlight::gltf
