#include "io/gltf/meshopt.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

namespace twinlight::gltf {
namespace {

// The first byte of vertices in the newer codec.
constexpr u8 kVertexCodec1 = 0xa1;

#if MESHOPTIMIZER_VERSION >= 1000
constexpr bool kHasKhronosFeatures = true;
constexpr auto kColorFilter = meshopt_decodeFilterColor;
#else
constexpr bool kHasKhronosFeatures = false;
constexpr auto kColorFilter = nullptr;
#endif

void require_khronos_features(Json json) {
  if (!kHasKhronosFeatures)
    json.fail(fmt::format("needs meshoptimizer 1.0 or newer, but this program was built with 0.{}",
                          MESHOPTIMIZER_VERSION / 10));
}

}  // namespace

MeshoptStream::MeshoptStream(Json json, ByteSpan packed)
    : json_(json), packed_(packed), count_(json["count"].integer()), stride_(json["byteStride"].integer()) {
  choose_decoder();
  choose_filter();
}

// The library only asserts what is checked here.
void MeshoptStream::choose_decoder() {
  const std::string_view mode = json_["mode"].text();
  size_t best_ratio = 12;  // a triangle from one byte
  if (mode == "ATTRIBUTES") {
    if (stride_ == 0 || stride_ % 4 != 0 || stride_ > 256)
      json_["byteStride"].fail("must be a multiple of 4, up to 256");
    const bool is_codec_1 = !packed_.empty() && packed_[0] == kVertexCodec1;
    if (is_codec_1) require_khronos_features(json_);
    best_ratio = is_codec_1 ? 1024 : 64;  // two bits stand for 256 or 16 unchanged bytes
    decoder_ = meshopt_decodeVertexBuffer;
  } else if (mode == "TRIANGLES") {
    if (count_ % 3 != 0) json_["count"].fail("must be a multiple of 3");
    decoder_ = meshopt_decodeIndexBuffer;
  } else if (mode == "INDICES") {
    decoder_ = meshopt_decodeIndexSequence;
  } else {
    json_["mode"].fail("must be ATTRIBUTES, TRIANGLES or INDICES");
  }
  if (mode != "ATTRIBUTES" && stride_ != 2 && stride_ != 4) json_["byteStride"].fail("must be 2 or 4");
  if (size() > best_ratio * packed_.size())
    json_["count"].fail(fmt::format("{} elements cannot come from {} bytes", count_, packed_.size()));
}

void MeshoptStream::choose_filter() {
  const std::string_view filter = json_["filter"].text_or("NONE");
  if (filter == "NONE") return;
  if (filter == "COLOR") require_khronos_features(json_["filter"]);
  const bool has_four_components = stride_ == 4 || stride_ == 8;
  if (filter == "OCTAHEDRAL" && has_four_components) filter_ = meshopt_decodeFilterOct;
  if (filter == "COLOR" && has_four_components) filter_ = kColorFilter;
  if (filter == "QUATERNION" && stride_ == 8) filter_ = meshopt_decodeFilterQuat;
  if (filter == "EXPONENTIAL" && stride_ % 4 == 0) filter_ = meshopt_decodeFilterExp;
  if (!filter_) json_["filter"].fail(fmt::format("{} is no filter for {} bytes", in_quotes(filter), stride_));
}

void MeshoptStream::decode(u8* out) const {
  if (decoder_(out, count_, stride_, packed_.data(), packed_.size()) != 0) json_.fail("the data is broken");
  if (filter_) filter_(out, count_, stride_);
}

}  // namespace twinlight::gltf
