#include "io/pictures/png.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>
#include <vector>

#include "core/math.h"
#include "io/files.h"

namespace twinlight {
namespace {

constexpr size_t kStripBytes = 256 << 10;
constexpr u8 kUpFilter = 2;

std::array<u8, 4> high_byte_first(u32 x) { return {u8(x >> 24), u8(x >> 16), u8(x >> 8), u8(x)}; }

void write_chunk(ByteSink& file, std::string_view type, ByteSpan data) {
  const u32 type_crc = crc32_gzip_refl(0, reinterpret_cast<const u8*>(type.data()), type.size());
  file.write(high_byte_first(data.size()));
  file.write(type);
  file.write(data);
  file.write(high_byte_first(crc32_gzip_refl(type_crc, data.data(), data.size())));
}

void write_header(ByteSink& file, const IntegerRows& rows) {
  const auto w = high_byte_first(rows.width()), h = high_byte_first(rows.height());
  const u8 color_type = rows.channels() == 1 ? 0 : rows.channels() == 3 ? 2 : 6;
  const u8 header[13] = {w[0], w[1], w[2], w[3], h[0], h[1], h[2], h[3], u8(rows.bits()), color_type};
  file.write("\x89PNG\r\n\x1a\n");
  write_chunk(file, "IHDR", header);
}

// The Adler-32 (RFC 1950) of two runs of bytes, from that of each.
u32 joined_adler(u32 first, u32 second, u64 second_size) {
  constexpr u64 kModulus = 65521;
  const u64 carried = (first & 0xffff) + kModulus - 1;
  const u64 low = carried + (second & 0xffff), high = (first >> 16) + (second >> 16) + second_size * carried;
  return u32(high % kModulus << 16 | low % kModulus);
}

Bytes filter_rows(const IntegerRows& rows, int first, int end) {
  const size_t size = rows.row_bytes();
  Bytes filtered((size + 1) * (end - first));
  std::vector<u8> above(size), row(size);
  if (first > 0) rows.encode(first - 1, above.data());
  for (int y = first; y < end; ++y) {
    rows.encode(y, row.data());
    u8* out = filtered.data() + (size + 1) * (y - first);
    *out = kUpFilter;
    std::transform(row.begin(), row.end(), above.begin(), out + 1, std::minus<u8>());
    row.swap(above);
  }
  return filtered;
}

// Deflate blocks that end on a whole byte and refer to no other strip, so that strips can be joined.
struct Strip {
  Bytes deflated;
  size_t deflated_size = 0, filtered_size = 0;
  u32 adler = 0;
};

Strip compress(Bytes filtered, bool is_last) {
  // What does not compress grows a little.
  Strip strip = {.deflated = Bytes(filtered.size() * 9 / 8 + 1024),
                 .filtered_size = filtered.size(),
                 .adler = isal_adler32(1, filtered.data(), filtered.size())};
  Bytes scratch(ISAL_DEF_LVL1_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_init(stream.get());
  stream->level = 1;
  stream->level_buf = scratch.data();
  stream->level_buf_size = scratch.size();
  // With no history, ISA-L 2.30 hashes the stream's address in place of the third byte, and about one strip
  // in 500 comes out differently each run. So the first byte is a stored block, and the dictionary of the
  // rest.
  const u8 first_block[] = {0, 1, 0, 0xfe, 0xff, filtered.data()[0]};
  isal_deflate_set_dict(stream.get(), filtered.data(), 1);
  stream->next_in = filtered.data() + 1;
  stream->avail_in = filtered.size() - 1;
  stream->next_out = std::ranges::copy(first_block, strip.deflated.data()).out;
  stream->avail_out = strip.deflated.size() - sizeof first_block;
  stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
  stream->end_of_stream = is_last;
  if (isal_deflate(stream.get()) != COMP_OK || stream->avail_out == 0)
    throw std::logic_error("ISA-L could not compress");
  strip.deflated_size = strip.deflated.size() - stream->avail_out;
  return strip;
}

}  // namespace

void write_png(ByteSink& file, const IntegerRows& rows) {
  write_header(file, rows);
  constexpr u8 kZlibHeader[] = {0x78, 0x01};
  write_chunk(file, "IDAT", kZlibHeader);

  const int strip_rows = int(divide_up(kStripBytes, rows.row_bytes()));
  int next_row = 0;
  u32 adler = 1;
  // If a stage threw, TBB would leak the strips in flight.
  std::exception_ptr failure;
  std::atomic<bool> has_failed = false;
  const auto hand_out = [&](tbb::flow_control& flow) {
    if (next_row >= rows.height() || has_failed) flow.stop();
    return std::exchange(next_row, next_row + strip_rows);
  };
  const auto attempt = [&](auto stage) {
    try {
      if (!has_failed) stage();
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  const auto encode = [&](int first) {
    const int end = min_of(first + strip_rows, rows.height());
    Strip strip = {};
    attempt([&] { strip = compress(filter_rows(rows, first, end), end == rows.height()); });
    return strip;
  };
  const auto append = [&](const Strip& strip) {
    attempt([&] { write_chunk(file, "IDAT", strip.deflated.span().first(strip.deflated_size)); });
    adler = joined_adler(adler, strip.adler, strip.filtered_size);
  };
  tbb::parallel_pipeline(size_t(2) * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, hand_out) &
                             tbb::make_filter<int, Strip>(tbb::filter_mode::parallel, encode) &
                             tbb::make_filter<Strip, void>(tbb::filter_mode::serial_in_order, append));
  if (failure) std::rethrow_exception(failure);

  write_chunk(file, "IDAT", high_byte_first(adler));
  write_chunk(file, "IEND", {});
}

}  // namespace twinlight
