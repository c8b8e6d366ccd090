#include "io/pictures/stb.h"

#include <stb_image.h>

#include <climits>

#include "io/pictures/png_reader.h"
#include "io/pictures/stored_picture.h"

namespace twinlight {
namespace {

template <class T>
struct Decoded {
  std::unique_ptr<T[], decltype(&stbi_image_free)> values = {nullptr, stbi_image_free};
  int width = 0, height = 0, channels = 0;
};

// Zero channels means those of the file.
template <class T>
Decoded<T> decode(ByteSpan bytes, T* (*load)(const u8*, int, int*, int*, int*, int), int channels) {
  const glm::ivec2 size = stb_size(bytes);
  if (as_text(bytes).starts_with("\x89PNG")) check_png_data(bytes, size.x, size.y);
  Decoded<T> out;
  out.values.reset(load(bytes.data(), int(bytes.size()), &out.width, &out.height, &out.channels, channels));
  if (!out.values) throw FileError("the picture is broken or cut short");
  return out;
}

template <class T>
Picture scaled(const Decoded<T>& decoded) {
  Picture picture = {decoded.width, decoded.height, decoded.channels, {}, std::numeric_limits<T>::max()};
  const size_t count = size_t(picture.width) * picture.height * picture.channels;
  reserve_pages(picture.values, count);
  picture.values.resize(count);
  for (size_t i = 0; i < picture.values.size(); ++i) picture.values[i] = decoded.values[i] / picture.peak;
  return picture;
}

}  // namespace

glm::ivec2 stb_size(ByteSpan bytes) {
  if (bytes.size() > INT_MAX) throw FileError("the picture's file is larger than 2 GB");
  int width = 0, height = 0, channels = 0;
  const bool is_png = as_text(bytes).starts_with("\x89PNG");
  // stb knows more formats, whose readers are less safe. TGA has no mark, but its second byte is 0 or 1.
  const bool is_wanted = is_png || as_text(bytes).starts_with("BM") || (bytes.size() > 1 && bytes[1] <= 1);
  if (!is_wanted || !stbi_info_from_memory(bytes.data(), int(bytes.size()), &width, &height, &channels))
    throw FileError("is not a picture in a supported format, or its header is broken");
  check_picture_size(width, std::abs(i64(height)));             // a BMP may count its rows downwards
  const size_t most_pixels_per_byte = is_png ? 8 * 1032 : 128;  // deflate of single bits; TGA's runs
  if (size_t(width) * std::abs(height) > most_pixels_per_byte * bytes.size())
    throw FileError("the picture's file is too short for its size");
  return {width, std::abs(height)};
}

Image read_stb_image(ByteSpan bytes) {
  const Decoded<u8> decoded = decode(bytes, stbi_load_from_memory, 4);
  return copy_image(decoded.width, decoded.height, decoded.values.get());
}

Picture read_stb_picture(ByteSpan bytes) {
  return stbi_is_16_bit_from_memory(bytes.data(), int(min_of<size_t>(bytes.size(), INT_MAX)))
             ? scaled(decode(bytes, stbi_load_16_from_memory, 0))
             : scaled(decode(bytes, stbi_load_from_memory, 0));
}

}  // namespace twinlight
