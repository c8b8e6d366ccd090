#include "io/decode_image.h"

#include <webp/decode.h>

#include "io/pictures/jpeg.h"
#include "io/pictures/stb.h"
#include "io/pictures/stored_picture.h"

namespace twinlight {
namespace {

Image read_webp(ByteSpan bytes) {
  int width = 0, height = 0;
  const std::unique_ptr<u8, decltype(&WebPFree)> rgba(
      WebPDecodeRGBA(bytes.data(), bytes.size(), &width, &height), WebPFree);
  if (!rgba) throw FileError("the WebP is broken or cut short");
  return copy_image(width, height, rgba.get());
}

}  // namespace

Image decode_image(ByteSpan bytes) {
  if (is_jpeg(bytes)) return read_jpeg(bytes);
  if (as_text(bytes).starts_with("RIFF")) return read_webp(bytes);
  return read_stb_image(bytes);
}

}  // namespace twinlight
