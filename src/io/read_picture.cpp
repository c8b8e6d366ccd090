#include "io/read_picture.h"

#include "io/pictures/exr.h"
#include "io/pictures/hdr.h"
#include "io/pictures/jpeg.h"
#include "io/pictures/npy.h"
#include "io/pictures/stb.h"

namespace twinlight {
namespace {

Picture picture_of(const StoredPicture& stored) {
  const Pixels& pixels = stored.pixels;
  Picture picture = {pixels.width, pixels.height, pixels.channels};
  reserve_pages(picture.values, pixels.value_count());
  const auto assign = [&](auto values) { picture.values.assign(values.begin(), values.end()); };
  picture.holds_labels = pixels.type == ChannelType::uint32;
  if (picture.holds_labels)
    assign(pixels.values<u32>());
  else
    assign(pixels.values<float>());
  return picture;
}

Picture rgb_of(const Image& image) {
  Picture picture = {image.width, image.height, 3, {}, 255};
  reserve_pages(picture.values, image.texels.size() * 3);
  for (const u32 texel : image.texels)
    for (const int shift : {0, 8, 16}) picture.values.push_back((texel >> shift & 255) / picture.peak);
  return picture;
}

}  // namespace

Picture read_picture(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    const std::string ending = ending_of(path);
    if (ending == ".npy") return read_npy(read_file(path).span());
    if (ending == ".exr") return picture_of(read_exr(read_file(path).span()));
    if (ending == ".hdr") return picture_of(read_hdr(read_file(path).span()));
    if (ending != ".png" && ending != ".jpg" && ending != ".jpeg")
      throw FileError("a picture's name must end in .png, .jpg, .exr, .hdr or .npy");
    const Bytes bytes = read_file(path);
    return is_jpeg(bytes.span()) ? rgb_of(read_jpeg(bytes.span())) : read_stb_picture(bytes.span());
  });
}

}  // namespace twinlight
