#include "io/pictures/png_reader.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "io/pictures/stb.h"
#include "scratch.h"

namespace twinlight::test {
namespace {

std::string word(size_t value) {
  return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

ByteSpan span_of(const std::string& text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return word(data.size()) + body + word(crc32_gzip_refl(0, span_of(body).data(), body.size()));
}

// Any bytes are the filtered rows of some picture. Small ones make Paeth's ties common.
std::string random_png(size_t width, size_t height, size_t channels, size_t chunk_size) {
  std::mt19937 random(width);
  std::vector<u8> rows(height * (1 + width * channels));
  for (size_t i = 0; i < rows.size(); ++i)
    rows[i] = i % (1 + width * channels) ? random() % (i / 999 % 2 ? 256 : 3) : random() % 5;
  std::string packed(2 * rows.size() + 999, 0);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = IGZIP_ZLIB;
  stream->next_in = rows.data();
  stream->avail_in = rows.size();
  stream->next_out = reinterpret_cast<u8*>(packed.data());
  stream->avail_out = packed.size();
  REQUIRE(isal_deflate_stateless(stream.get()) == COMP_OK);
  packed.resize(stream->total_out);

  std::string file =
      "\x89PNG\r\n\x1a\n" +
      chunk("IHDR", word(width) + word(height) + std::string{8, char(4 * channels - 10), 0, 0, 0});
  for (size_t at = 0; at < packed.size(); at += chunk_size)
    file += chunk("IDAT", packed.substr(at, chunk_size));
  return file + chunk("IEND", "");
}

}  // namespace

TEST_CASE("the quick PNG reader agrees with stb_image on every filter, and declines what is broken") {
  for (const size_t channels : {3, 4})
    for (const auto& [width, height, chunk_size] :
         {std::array<size_t, 3>{1, 1, 99}, {7, 40, 1}, {613, 500, 8192}}) {
      const std::string file = random_png(width, height, channels, chunk_size);
      CHECK(read_plain_png(span_of(file)).value_or(Image()).texels == read_stb_image(span_of(file)).texels);
      CHECK(!read_plain_png(span_of(file).first(file.size() / 2)));
    }
}

}  // namespace twinlight::test
