#include "io/pictures/stb.h"

#include <stb_image.h>

#include <climits>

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
  if (bytes.size() > INT_MAX) throw FileError("the picture's file is larger than 2 GB");
  Decoded<T> out;
  if (!stbi_info_from_memory(bytes.data(), int(bytes.size()), &out.width, &out.height, &out.channels))
    throw FileError("is not a picture in a supported format, or its header is broken");
  check_picture_size(out.width, std::abs(i64(out.height)));  // a BMP may count its rows downwards
  out.values.reset(load(bytes.data(), int(bytes.size()), &out.width, &out.height, &out.channels, channels));
  if (!out.values) throw FileError("the picture is broken or cut short");
  return out;
}

template <class T>
Picture scaled(const Decoded<T>& decoded) {
  Picture picture = {decoded.width, decoded.height, decoded.channels, {}, std::numeric_limits<T>::max()};
  picture.values.resize(size_t(picture.width) * picture.height * picture.channels);
  for (size_t i = 0; i < picture.values.size(); ++i) picture.values[i] = decoded.values[i] / picture.peak;
  return picture;
}

}  // namespace

Image read_stb_image(ByteSpan bytes) {
  const Decoded<u8> decoded = decode(bytes, stbi_load_from_memory, 4);
  const auto* texels = reinterpret_cast<const u32*>(decoded.values.get());
  return {decoded.width, decoded.height, {texels, texels + size_t(decoded.width) * decoded.height}};
}

Picture read_stb_picture(ByteSpan bytes) {
  return stbi_is_16_bit_from_memory(bytes.data(), int(min_of<size_t>(bytes.size(), INT_MAX)))
             ? scaled(decode(bytes, stbi_load_16_from_memory, 0))
             : scaled(decode(bytes, stbi_load_from_memory, 0));
}

StoredPicture read_hdr(ByteSpan bytes) {
  if (!as_text(bytes).starts_with("#?")) throw FileError("is not a Radiance HDR file");
  const Decoded<float> decoded = decode(bytes, stbi_loadf_from_memory, 3);
  StoredPicture picture(decoded.width, decoded.height, 3, ChannelType::float32);
  std::memcpy(picture.bytes.data(), decoded.values.get(), picture.bytes.size());
  return picture;
}

}  // namespace twinlight
