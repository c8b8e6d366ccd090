// Buffer views packed by EXT_meshopt_compression or KHR_meshopt_compression.
#pragma once

#include "io/gltf/json.h"

namespace twinlight::gltf {

class MeshoptStream {
 public:
  /// `json` is the view's extension. Refuses a size that the packed bytes could not fill.
  MeshoptStream(Json json, ByteSpan packed);

  size_t size() const { return count_ * stride_; }
  /// Writes size() bytes, to memory aligned to 4.
  void decode(u8* out) const;

 private:
  using Decoder = int (*)(void*, size_t, size_t, const u8*, size_t);
  using Filter = void (*)(void*, size_t, size_t);
  void choose_decoder();
  void choose_filter();

  Json json_;
  ByteSpan packed_;
  size_t count_, stride_;
  Decoder decoder_ = nullptr;
  Filter filter_ = nullptr;
};

}  // namespace twinlight::gltf
