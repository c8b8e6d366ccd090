// After the PNG specification, sections 5 and 9.
#include "io/pictures/png_reader.h"

#include <isa-l/igzip_lib.h>

#include "io/pictures/stored_picture.h"

namespace twinlight {
namespace {

constexpr size_t kBlockBytes = 1 << 19, kBestDeflateRatio = 1032;

u32 big_endian(const u8* bytes) { return __builtin_bswap32(load_unaligned<u32>(bytes)); }

std::vector<ByteSpan> chunks_of(ByteSpan bytes, std::string_view wanted) {
  constexpr size_t kSignature = 8, kFrame = 12;
  std::vector<ByteSpan> chunks;
  for (size_t at = kSignature; at + kFrame <= bytes.size();) {
    const size_t size = big_endian(&bytes[at]);
    const std::string_view type = as_text(bytes.subspan(at + 4, 4));
    if (size > bytes.size() - at - kFrame) return {};
    if (type == "IEND") break;
    if (type == wanted) chunks.push_back(bytes.subspan(at + 8, size));
    at += kFrame + size;
  }
  return chunks;
}

class Inflater {
 public:
  explicit Inflater(std::span<const ByteSpan> chunks) : chunks_(chunks) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  bool fill(u8* out, size_t size) {
    state_->next_out = out;
    state_->avail_out = u32(size);
    while (isal_inflate(state_.get()) == ISAL_DECOMP_OK) {
      if (state_->avail_out == 0) return true;
      if (state_->avail_in > 0 || chunks_.empty()) break;
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it only reads them
      state_->next_in = const_cast<u8*>(chunks_[0].data());
      state_->avail_in = u32(chunks_[0].size());
      chunks_ = chunks_.subspan(1);
    }
    return false;
  }

 private:
  std::span<const ByteSpan> chunks_;
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

// The channels of a pixel, with room for differences. The upper half is idle.
using Wide = std::int16_t __attribute__((vector_size(16)));
using Narrow = u8 __attribute__((vector_size(16)));
using WordReader = u32 __attribute__((vector_size(16)));

Wide widened(u32 pixel) {
  const auto bytes = std::bit_cast<Narrow>(WordReader{pixel});
  return std::bit_cast<Wide>(
      __builtin_shufflevector(bytes, Narrow{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

u32 narrowed(Wide pixel) {
  const u64 spread = std::bit_cast<std::array<u64, 2>>(pixel)[0], pairs = spread | spread >> 8;
  return (pairs & 0xffff) | (pairs >> 16 & 0xffff0000);
}

Wide paeth(Wide left, Wide above, Wide corner) {
  const auto size = [](Wide x) { return x > -x ? x : -x; };
  const Wide to_left = size(above - corner), to_above = size(left - corner);
  const Wide to_corner = size(left + above - corner - corner),
             nearer = to_above < to_corner ? to_above : to_corner;
  return to_left > nearer ? (to_above > to_corner ? corner : above) : left;
}

// Turns the row above into this one. With three channels, the fourth that is read belongs to the next pixel,
// and is then covered.
bool unfilter(const u8* in, size_t channels, std::span<u32> row) {
  const u32 opaque = channels == 3 ? 0xff000000 : 0;
  const auto undo = [&](auto predict) {
    Wide left = {}, corner = {};
    for (size_t x = 0; x < row.size(); ++x) {
      const Wide above = widened(row[x]);
      left = (widened(load_unaligned<u32>(in + 1 + x * channels)) + predict(left, above, corner)) & 255;
      row[x] = narrowed(left) | opaque;
      corner = above;
    }
  };
  if (in[0] == 0) undo([](Wide, Wide, Wide) { return Wide{}; });
  if (in[0] == 1) undo([](Wide left, Wide, Wide) { return left; });
  if (in[0] == 2) undo([](Wide, Wide above, Wide) { return above; });
  if (in[0] == 3) undo([](Wide left, Wide above, Wide) { return (left + above) >> 1; });
  if (in[0] == 4) undo([](Wide left, Wide above, Wide corner) { return paeth(left, above, corner); });
  return in[0] <= 4;
}

}  // namespace

void check_png_data(ByteSpan bytes, size_t width, size_t height) {
  constexpr size_t kSlack = 1 << 26, kWidestPixel = 8;
  const size_t most = height * (width + 1) * kWidestPixel + kSlack;
  if (bytes.size() * kBestDeflateRatio <= most) return;
  const std::vector<ByteSpan> chunks = chunks_of(bytes, "IDAT");
  Inflater inflater(chunks);
  Bytes block(kBlockBytes);
  for (size_t size = 0; inflater.fill(block.data(), kBlockBytes); size += kBlockBytes)
    if (size > most) throw FileError("the PNG holds far more data than its size needs");
}

std::optional<Image> read_plain_png(ByteSpan bytes) {
  using namespace std::string_view_literals;
  if (bytes.size() < 33 || !as_text(bytes).starts_with("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"sv))
    return std::nullopt;
  const std::string_view form = as_text(bytes.subspan(24, 5));
  const size_t channels = form == "\x08\x02\0\0\0"sv ? 3 : form == "\x08\x06\0\0\0"sv ? 4 : 0;
  const size_t width = big_endian(&bytes[16]), height = big_endian(&bytes[20]),
               row_bytes = 1 + width * channels;
  check_picture_size(i64(width), i64(height));
  const std::vector<ByteSpan> chunks = chunks_of(bytes, "IDAT");
  const bool has_color_key = !chunks_of(bytes, "tRNS").empty();
  if (channels == 0 || has_color_key || chunks.empty() ||
      height * row_bytes > kBestDeflateRatio * bytes.size())
    return std::nullopt;

  Image image = {int(width), int(height)};
  reserve_pages(image.texels, width * height);
  Inflater inflater(chunks);
  const size_t block_rows = min_of(kBlockBytes / row_bytes, height);
  std::vector<u8> block(block_rows * row_bytes + 1);
  std::vector<u32> row(width);
  for (size_t y = 0; y < height; ++y) {
    if (y % block_rows == 0 && !inflater.fill(block.data(), min_of(block_rows, height - y) * row_bytes))
      return std::nullopt;
    if (!unfilter(&block[y % block_rows * row_bytes], channels, row)) return std::nullopt;
    image.texels.insert(image.texels.end(), row.begin(), row.end());
  }
  return image;
}

}  // namespace twinlight
