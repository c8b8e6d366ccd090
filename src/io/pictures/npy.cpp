#include "io/pictures/npy.h"

#include <charconv>

#include "io/pictures/stored_picture.h"

namespace twinlight {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

// What follows a key of the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
  const size_t at = header.find(key);
  const size_t value = at == header.npos ? at : header.find_first_not_of("'\": ", at + key.size());
  if (value == header.npos) throw FileError(fmt::format("the NPY header has no {}", key));
  return header.substr(value);
}

Picture with_shape(std::string_view text) {
  std::vector<i64> shape;
  const char* end = text.data() + min_of(text.find(')'), text.size());
  for (const char* at = text.data(); at < end; ++at)
    if (std::isdigit(u8(*at))) at = std::from_chars(at, end, shape.emplace_back()).ptr - 1;
  if (shape.size() == 2) shape.push_back(1);
  if (shape.size() != 3 || shape[2] < 1 || shape[2] > 4)
    throw FileError("the array's shape must be HxW, or HxWxC with up to 4 channels");
  check_picture_size(shape[1], shape[0]);
  return {int(shape[1]), int(shape[0]), int(shape[2])};
}

template <class T>
Picture filled(Picture picture, ByteSpan data, bool by_columns, double peak = 1) {
  const size_t width = picture.width, height = picture.height, channels = picture.channels;
  if (data.size() / sizeof(T) < width * height * channels) throw FileError("the NPY file is cut short");
  picture.peak = peak;
  picture.holds_labels = std::is_integral_v<T> && peak == 1;
  reserve_pages(picture.values, width * height * channels);
  for (size_t y = 0; y < height; ++y)
    for (size_t x = 0; x < width; ++x)
      for (size_t c = 0; c < channels; ++c) {
        const size_t i = by_columns ? (c * width + x) * height + y : picture.values.size();
        picture.values.push_back(double(load_unaligned<T>(&data[i * sizeof(T)])) / peak);
      }
  return picture;
}

}  // namespace

Picture read_npy(ByteSpan bytes) {
  if (bytes.size() < 12 || !as_text(bytes).starts_with(kMagic)) throw FileError("is not an NPY file");
  const bool is_version_1 = bytes[6] == 1;
  const size_t start = is_version_1 ? 10 : 12;
  const size_t length = is_version_1 ? load_unaligned<u16>(&bytes[8]) : load_unaligned<u32>(&bytes[8]);
  if (length > bytes.size() - start) throw FileError("the NPY file is cut short");
  const std::string_view header = as_text(bytes.subspan(start, length));
  const ByteSpan data = bytes.subspan(start + length);

  const Picture empty = with_shape(after_key(header, "shape"));
  const bool by_columns = after_key(header, "fortran_order").starts_with("True");
  const std::string_view type = after_key(header, "descr").substr(0, 3);
  if (type == "|u1") return filled<u8>(empty, data, by_columns, 255);
  if (type == "<u2") return filled<u16>(empty, data, by_columns, 65535);
  if (type == "<u4") return filled<u32>(empty, data, by_columns);
  if (type == "<i4") return filled<int>(empty, data, by_columns);
  if (type == "<i8") return filled<i64>(empty, data, by_columns);
  if (type == "<f4") return filled<float>(empty, data, by_columns);
  if (type == "<f8") return filled<double>(empty, data, by_columns);
  throw FileError(fmt::format("arrays of type {} are not supported; save it as float32", in_quotes(type)));
}

void write_npy(ByteSink& file, const Pixels& pixels) {
  constexpr const char* kTypes[] = {"|u1", "<u4", "<f4"};
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                                   kTypes[int(pixels.type)], pixels.height, pixels.width,
                                   pixels.channels == 1 ? "" : fmt::format(", {}", pixels.channels));
  // The data starts at a multiple of 64 bytes.
  constexpr size_t kPreamble = 10;
  header.resize(round_up<size_t>(kPreamble + header.size() + 1, 64) - kPreamble, ' ');
  header.back() = '\n';
  const u8 version_and_length[] = {1, 0, u8(header.size()), 0};
  file.write(kMagic);
  file.write(version_and_length);
  file.write(header);
  file.write(pixels.values<u8>());
}

}  // namespace twinlight
