#include "io/pictures/jpeg.h"

#include <tbb/parallel_for.h>
#include <turbojpeg.h>

#include <algorithm>

#include "core/color.h"
#include "io/pictures/stored_picture.h"

namespace twinlight {
namespace {

using Codec = std::unique_ptr<void, decltype(&tjDestroy)>;

constexpr int kQuality = 95;

u8 over_white(u8 encoded, u8 alpha) {
  if (alpha == 255) return encoded;
  if (alpha == 0) return 255;
  return to_byte(linear_to_srgb(lerp(1.0f, srgb_to_linear(float(encoded) / 255), float(alpha) / 255)));
}

// As Adobe stores them, 255 is no ink.
u32 from_inks(u32 inks) {
  const auto under_black = [&](int shift) { return ((inks >> shift & 255) * (inks >> 24) + 127) / 255; };
  return pack_rgba8(under_black(0), under_black(8), under_black(16), 255u);
}

// Many encoders leave harmless oddities, which are only warnings. So is a file that was cut short.
void check_decoded(const Codec& codec, int status) {
  if (status == 0) return;
  const bool is_warning = tjGetErrorCode(codec.get()) == TJERR_WARNING;
  const std::string message = tjGetErrorStr2(codec.get());
  if (!is_warning || message.find("remature end") != std::string::npos)
    throw FileError("the JPEG cannot be decoded: " + message);
}

struct JpegHeader {
  int width = 0, height = 0, subsampling = 0, color_space = 0;

  JpegHeader(const Codec& codec, ByteSpan bytes) {
    check_decoded(codec, tjDecompressHeader3(codec.get(), bytes.data(), bytes.size(), &width, &height,
                                             &subsampling, &color_space));
    check_picture_size(width, height);
    // A block of 64 pixels takes at least one bit.
    if (size_t(width) * height / 512 > bytes.size()) throw FileError("the JPEG is too short for its size");
  }
};

}  // namespace

glm::ivec2 jpeg_size(ByteSpan bytes) {
  const JpegHeader header(Codec(tjInitDecompress(), tjDestroy), bytes);
  return {header.width, header.height};
}

Image read_jpeg(ByteSpan bytes) {
  const Codec codec(tjInitDecompress(), tjDestroy);
  const JpegHeader header(codec, bytes);
  Image image = {header.width, header.height};
  const size_t count = size_t(image.width) * image.height;
  reserve_pages(image.texels, count);
  image.texels.resize(count);
  const bool has_inks = header.color_space == TJCS_CMYK || header.color_space == TJCS_YCCK;
  check_decoded(codec, tjDecompress2(codec.get(), bytes.data(), bytes.size(),
                                     reinterpret_cast<u8*>(image.texels.data()), image.width, 0, image.height,
                                     has_inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS));
  if (has_inks) std::ranges::transform(image.texels, image.texels.begin(), from_inks);
  return image;
}

void write_jpeg(ByteSink& file, const IntegerRows& rows) {
  const size_t width = rows.width(), channels = rows.channels();
  Bytes rgb(width * 3 * rows.height());
  tbb::parallel_for(0, rows.height(), [&](int y) {
    Bytes row(rows.row_bytes());
    rows.encode(y, row.data());
    const u8* in = row.data();
    u8* out = rgb.data() + width * 3 * y;
    for (size_t x = 0; x < width; ++x, in += channels)
      for (int c = 0; c < 3; ++c) *out++ = over_white(in[c], channels == 4 ? in[3] : 255);
  });

  const Codec codec(tjInitCompress(), tjDestroy);
  u8* encoded = nullptr;
  unsigned long size = 0;
  const int status = tjCompress2(codec.get(), rgb.data(), rows.width(), 0, rows.height(), TJPF_RGB, &encoded,
                                 &size, TJSAMP_444, kQuality, TJFLAG_ACCURATEDCT);
  const std::unique_ptr<u8, decltype(&tjFree)> owner(encoded, tjFree);
  if (status != 0) throw FileError(file.path().string() + ": " + tjGetErrorStr2(codec.get()));
  file.write({encoded, size});
}

}  // namespace twinlight
