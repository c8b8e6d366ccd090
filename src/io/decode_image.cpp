#include "io/decode_image.h"

#include <tbb/parallel_for.h>
#include <webp/decode.h>

#include "core/color.h"
#include "io/pictures/exr.h"
#include "io/pictures/hdr.h"
#include "io/pictures/jpeg.h"
#include "io/pictures/ktx.h"
#include "io/pictures/png_reader.h"
#include "io/pictures/stb.h"
#include "io/pictures/stored_picture.h"

namespace twinlight {
namespace {

constexpr std::string_view kWebpMark = "RIFF", kKtxMark = "\xabKTX 20", kExrMark = "v/1\x01";

Image read_webp(ByteSpan bytes) {
  int width = 0, height = 0;
  const std::unique_ptr<u8, decltype(&WebPFree)> rgba(
      WebPDecodeRGBA(bytes.data(), bytes.size(), &width, &height), WebPFree);
  if (!rgba) throw FileError("the WebP is broken or cut short");
  return copy_image(width, height, rgba.get());
}

DecodedImage from_floats(const StoredPicture& picture, ImageRole role) {
  const Pixels& pixels = picture.pixels;
  if (pixels.type != ChannelType::float32) throw FileError("holds labels, not colours");
  const std::span<const float> values = pixels.values<float>();
  DecodedImage decoded = {{pixels.width, pixels.height, std::vector<u32>(values.size() / pixels.channels)}};
  if (role == ImageRole::light)
    for (const float value : values)
      if (value > decoded.white && value <= kMaxRadiance) decoded.white = value;
  tbb::parallel_for(size_t(0), decoded.image.texels.size(), [&](size_t i) {
    const float* own = &values[i * pixels.channels];
    const float alpha = pixels.channels == 4 ? saturate(own[3]) : 1;
    const auto byte = [&](int channel) {
      const float value = own[pixels.channels == 1 ? 0 : channel];
      // EXR's colours are premultiplied.
      return role == ImageRole::data ? to_byte(value)
                                     : to_srgb_byte(value / (decoded.white * (alpha > 0 ? alpha : 1)));
    };
    decoded.image.texels[i] = pack_rgba8(byte(0), byte(1), byte(2), to_byte(alpha));
  });
  return decoded;
}

}  // namespace

glm::ivec2 image_size(ByteSpan bytes) try {
  constexpr size_t kKtxWidthAt = 20;
  const std::string_view start = as_text(bytes);
  if (is_jpeg(bytes)) return jpeg_size(bytes);
  if (start.starts_with("#?")) return hdr_size(bytes);
  if (start.starts_with(kExrMark)) return exr_size(bytes);
  glm::ivec2 size(0);
  if (start.starts_with(kWebpMark))
    WebPGetInfo(bytes.data(), bytes.size(), &size.x, &size.y);
  else if (start.starts_with(kKtxMark) && bytes.size() >= kKtxWidthAt + sizeof(size))
    size = load_unaligned<glm::ivec2>(&bytes[kKtxWidthAt]);
  else
    size = stb_size(bytes);
  check_picture_size(size.x, size.y);
  return size;
} catch (const FileError&) {
  return {0, 0};
}

DecodedImage decode_image(ByteSpan bytes, ImageRole role) {
  const std::string_view start = as_text(bytes);
  if (is_jpeg(bytes)) return {read_jpeg(bytes)};
  if (start.starts_with(kWebpMark)) return {read_webp(bytes)};
  if (start.starts_with(kKtxMark)) return {read_ktx2(bytes)};
  if (start.starts_with("#?")) return from_floats(read_hdr(bytes), role);
  if (start.starts_with(kExrMark)) return from_floats(read_exr(bytes), role);
  if (std::optional<Image> image = read_plain_png(bytes)) return {std::move(*image)};
  return {read_stb_image(bytes)};
}

}  // namespace twinlight
