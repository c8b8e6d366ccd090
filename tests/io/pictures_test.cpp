#include <isa-l/igzip_lib.h>
#include <tbb/task_arena.h>

#include <set>

#include "io/read_picture.h"
#include "io/write_picture.h"
#include "scratch.h"

namespace twinlight::test {
namespace {

using namespace std::string_literals;
using Values = std::vector<double>;

template <class T>
Picture round_trip(const fs::path& path, Encoding encoding, int width, int channels,
                   const std::vector<T>& values, const WriteOptions& options = {}) {
  using enum ChannelType;
  const ChannelType type = sizeof(T) == 1 ? uint8 : std::is_integral_v<T> ? uint32 : float32;
  const PictureFile file = {
      path, encoding, {width, int(values.size()) / width / channels, channels, type, values.data()}};
  write_pictures({&file, 1}, options);
  return read_picture(path);
}

Values samples_of(Picture picture) {
  for (double& value : picture.values) value = std::round(value * picture.peak);
  return picture.values;
}

std::vector<u8> noise(size_t count) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same on every run
  std::vector<u8> bytes(count);
  for (u8& byte : bytes) byte = u8(random());
  return bytes;
}

}  // namespace

TEST_CASE("a PNG of many strips is exact, sound, and the same on any number of threads") {
  const Scratch scratch;
  std::vector<u8> rgba = noise(size_t(601) * 500 * 4);
  std::fill(rgba.begin() + 700'000, rgba.end(), 7);
  CHECK((samples_of(round_trip(scratch / "a.png", Encoding::srgb, 601, 4, rgba)) ==
         Values(rgba.begin(), rgba.end())));
  tbb::task_arena(1).execute([&] { round_trip(scratch / "b.png", Encoding::srgb, 601, 4, rgba); });
  const std::string png = content_of(scratch / "a.png");
  CHECK((png == content_of(scratch / "b.png")));
  CHECK(png.ends_with("IEND\xae\x42\x60\x82"));

  // Our reader does not look at the stream's checksum, but this one does.
  std::vector<u8> stream, rows(rgba.size() + 500);
  for (size_t at = 8, size = 0; at < png.size(); at += size + 12) {
    size = __builtin_bswap32(load_unaligned<u32>(reinterpret_cast<const u8*>(&png[at])));
    if (png.substr(at + 4, 4) == "IDAT") stream.insert(stream.end(), &png[at + 8], &png[at + 8 + size]);
  }
  inflate_state state;
  isal_inflate_init(&state);
  state.crc_flag = ISAL_ZLIB;
  state.next_in = stream.data();
  state.avail_in = stream.size();
  state.next_out = rows.data();
  state.avail_out = rows.size();
  CHECK(isal_inflate_stateless(&state) == ISAL_DECOMP_OK);
  CHECK(state.total_out == rows.size());
}

TEST_CASE("a PNG has the same bytes wherever in memory it is compressed") {
  constexpr int kSide = 8;
  // Blank at first, like most renders, so it matters how the compressor remembers its first bytes.
  std::vector<u8> texels = noise(4 * kSide * kSide);
  std::fill_n(texels.begin(), texels.size() * 3 / 4, 0);
  tbb::task_arena one_thread(1);
  std::set<std::string> files;
  std::vector<Bytes> spacers;  // each moves the next compressor on
  for (int i = 0; i < 5000; ++i) {
    MemoryFile file("a.png");
    const Pixels pixels = {kSide, kSide, 4, ChannelType::uint8, texels.data()};
    one_thread.execute([&] { encode_picture(file, {file.path(), Encoding::srgb, pixels}); });
    files.emplace(as_text(file.bytes()));
    spacers.emplace_back(70'000);
  }
  CHECK(files.size() == 1);
}

TEST_CASE("PNG holds each kind of value") {
  const Scratch scratch;
  const fs::path png = scratch / "a.PNG";
  CHECK(samples_of(
            round_trip<float>(png, Encoding::linear_color, 2, 4, {0.25f, 0.054f, 0, 0.25f, 0, 0, 0, 0})) ==
        Values{255, 128, 0, 64, 0, 0, 0, 0});
  CHECK(samples_of(round_trip<float>(png, Encoding::linear_color, 1, 3, {0.5776f, 9, NAN})) ==
        Values{200, 255, 0});
  CHECK(samples_of(round_trip<float>(png, Encoding::normal, 1, 3, {-1, 0.6f, 1})) == Values{0, 204, 255});
  CHECK(samples_of(round_trip<float>(png, Encoding::depth, 2, 1, {0, 1.2346f, 65.535f, 1e-5f})) ==
        Values{0, 1235, 65535, 1});
  CHECK(samples_of(round_trip<float>(png, Encoding::depth, 1, 1, {700}, {.depth_scale = 10})) ==
        Values{7000});
  CHECK(samples_of(round_trip<u32>(png, Encoding::label, 1, 1, {258, 65535})) == Values{258, 65535});
  CHECK_FILE_ERROR(round_trip<float>(png, Encoding::depth, 1, 1, {65.536f}), "use --depth-scale 100,");
  CHECK_FILE_ERROR(round_trip<u32>(png, Encoding::label, 1, 1, {65536}), "use .npy or .exr");
}

TEST_CASE("JPEG lays alpha over white in linear light") {
  const Scratch scratch;
  for (const auto& [alpha, expected] : {std::pair<u8, int>{0, 255}, {128, 187}, {255, 0}})
    for (const double sample :
         samples_of(round_trip<u8>(scratch / "a.jpg", Encoding::srgb, 1, 4, {0, 0, 0, alpha})))
      CHECK(std::abs(sample - expected) <= 1);
}

TEST_CASE("EXR and NPY are exact") {
  const Scratch scratch;
  std::vector<float> floats(size_t(5) * 12 * 40);
  for (size_t i = 0; i < floats.size(); ++i) floats[i] = std::sin(float(i)) * 1e6f;
  for (const char* name : {"a.exr", "a.npy"}) {
    for (const int channels : {1, 3, 4}) {
      const Picture picture = round_trip(scratch / name, Encoding::raw, 5, channels, floats);
      CHECK((picture.width == 5 && picture.channels == channels));
      CHECK((picture.values == Values(floats.begin(), floats.end())));
    }
    CHECK(round_trip<u32>(scratch / name, Encoding::label, 2, 1, {16777217, kNone}).values ==
          Values{16777217, 4294967295});
  }
  const std::string npy = content_of(scratch / "a.npy");
  CHECK(npy.starts_with("\x93NUMPY\1\0v\0{'descr': '<u4', 'fortran_order': False, 'shape': (1, 2), }  "s));
  CHECK(npy.size() == 128 + 8);
}

TEST_CASE("NPY in Fortran's order, and HDR in both of its forms") {
  const Scratch scratch;
  const std::string header = "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }\n";
  const std::string npy = "\x93NUMPY\1\0"s + char(header.size()) + '\0' + header + "\1\4\2\5\3\6";
  CHECK(samples_of(read_picture(scratch.write("a.npy", npy))) == Values{1, 2, 3, 4, 5, 6});
  CHECK(read_picture(scratch.write("a.hdr", "#?RGBE\r\n\r\n-Y 1 +X 1\r\n\x80\x40\x20\x82")).values ==
        Values{2, 1, 0.5});
  const std::string runs = "#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x87\x40\1\x10\x88\x20\x88\x81"s;
  const Values values = read_picture(scratch.write("a.hdr", runs)).values;
  CHECK(Values(values.end() - 6, values.end()) == Values{1, 0.5, 0.25, 1, 0.125, 0.25});
  for (size_t size = 0; size < runs.size(); ++size)
    CHECK_THROWS_AS(read_picture(scratch.write("a.hdr", runs.substr(0, size))), FileError);
}

TEST_CASE("a picture that is cut short is an error that names it") {
  const Scratch scratch;
  const std::vector<u8> bytes = noise(size_t(32) * 32 * 3);
  std::vector<float> colors(bytes.begin(), bytes.end());
  for (float& value : colors) value /= 255;
  for (const char* name : {"a.png", "a.jpg", "a.exr", "a.npy"}) {
    round_trip(scratch / name, Encoding::linear_color, 32, 3, colors);
    const std::string whole = content_of(scratch / name);
    for (size_t size = 0; size < whole.size() - 16; size += 1 + size / 8) {
      CAPTURE(size);
      CHECK_FILE_ERROR(read_picture(scratch.write(name, whole.substr(0, size))), name);
    }
  }
}

TEST_CASE("sizes that a file cannot hold are refused before they are allocated") {
  const Scratch scratch;
  CHECK_FILE_ERROR(read_picture(scratch.write("a.exr", "v/1\1\2\0\0\0a\0string\0\0\0\0\x7f"s)),
                   "header is broken");
  CHECK_FILE_ERROR(read_picture(scratch.write("a.hdr", "#?RGBE\n\n-Y 99999 +X 9\n")), "9x99999");
  round_trip<u32>(scratch / "a.png", Encoding::label, 1, 1, {1});
  const std::string png = content_of(scratch / "a.png").replace(16, 8, "\0\0\x40\0\0\0\x40\0"s);
  CHECK_FILE_ERROR(read_picture(scratch.write("a.png", png)), "too short for its size");
}

TEST_CASE("a format that cannot hold the values is refused up front") {
  CHECK_THROWS_AS(check_writable("a.tiff", Encoding::srgb), UsageError);
  CHECK_THROWS_AS(check_writable("a.exr", Encoding::srgb), UsageError);
  CHECK_NOTHROW(check_writable("a.JPEG", Encoding::linear_color));
}

}  // namespace twinlight::test
