// What the readers of pictures give.
#pragma once

#include <fmt/format.h>

#include "core/pixels.h"
#include "io/allocate.h"
#include "io/files.h"
#include "scene/validate.h"

namespace twinlight {

/// Call it on a header's figures, before allocating.
inline void check_picture_size(i64 width, i64 height) {
  if (width < 1 || height < 1 || width > kMaxPictureSide || height > kMaxPictureSide)
    throw FileError(fmt::format("the picture is {}x{}, but a side must be from 1 to {} pixels", width, height,
                                kMaxPictureSide));
}

inline Image copy_image(int width, int height, const u8* rgba) {
  Image image = {width, height, {}};
  const size_t count = size_t(width) * height;
  reserve_pages(image.texels, count);
  image.texels.assign(reinterpret_cast<const u32*>(rgba), reinterpret_cast<const u32*>(rgba) + count);
  return image;
}

/// Pixels of four bytes a channel, with their memory.
struct StoredPicture {
  Pixels pixels;
  Bytes bytes;

  StoredPicture(int width, int height, int channels, ChannelType type)
      : pixels{width, height, channels, type}, bytes(pixels.byte_count()) {
    pixels.data = bytes.data();
  }
};

}  // namespace twinlight
