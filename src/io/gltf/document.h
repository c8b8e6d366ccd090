// A glTF or GLB file as JSON and buffer views.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "io/gltf/json.h"
#include "io/gltf/meshopt.h"
#include "io/reach.h"

namespace twinlight::gltf {

/// A packed view is decoded when first read. Any thread may read it.
class BufferView {
 public:
  BufferView(ByteSpan bytes, size_t stride) : bytes_(bytes), stride_(stride) {}
  BufferView(const MeshoptStream& packed, size_t stride) : packed_(packed), stride_(stride) {}

  size_t size() const { return packed_ ? packed_->size() : bytes_.size(); }
  /// Zero if elements lie tightly.
  size_t stride() const { return stride_; }
  ByteSpan bytes() const;
  /// Writes size() bytes. A packed view is decoded straight to `out`, which must be aligned to 4.
  void copy_to(u8* out) const;

 private:
  ByteSpan bytes_;
  std::optional<MeshoptStream> packed_;
  size_t stride_;
  mutable std::mutex mutex_;
  mutable std::optional<Bytes> decoded_;
};

class Document {
 public:
  /// Reads the file's JSON, and checks its version.
  explicit Document(const std::filesystem::path& path);
  /// Comes after the check of extensions, which may give buffers another meaning.
  void read_buffers();

  Json operator[](std::string_view key) const { return json_.root()[key]; }
  const std::filesystem::path& folder() const { return folder_; }
  const Reach& reach() const { return reach_; }
  /// Of the file and those of its buffers.
  double stored_bytes() const;
  /// Of all views that meshoptimizer has packed.
  double unpacked_bytes() const { return unpacked_bytes_; }
  const BufferView& view(Json index) const { return views_[index.index_into((*this)["bufferViews"])]; }

  /// One of KHR_materials_variants.
  void choose_variant(std::optional<u32> variant) { variant_ = variant; }
  /// In the chosen variant. It may be kNone.
  u32 material_of(Json primitive) const;

 private:
  struct Chunks {
    ByteSpan json, binary;
  };
  static Chunks split(ByteSpan file);
  ByteSpan read_buffer(Json buffer, bool is_first);

  std::filesystem::path folder_;
  Reach reach_;
  Bytes file_;
  Chunks chunks_;
  JsonTree json_;
  std::vector<Bytes> data_uris_;
  std::map<std::filesystem::path, Bytes> other_files_;
  double unpacked_bytes_ = 0;
  std::deque<BufferView> views_;
  std::optional<u32> variant_;
};

}  // namespace twinlight::gltf
