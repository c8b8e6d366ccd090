#include "io/write_picture.h"

#include <fmt/format.h>

#include "io/files.h"
#include "io/pictures/exr.h"
#include "io/pictures/jpeg.h"
#include "io/pictures/npy.h"
#include "io/pictures/png.h"

namespace twinlight {
namespace {

bool fits(const Pixels& pixels, Encoding encoding) {
  if (pixels.width < 1 || pixels.height < 1 || !pixels.data) return false;
  const auto is = [&](ChannelType type, int channels) {
    return pixels.type == type && pixels.channels == channels;
  };
  using enum ChannelType;
  switch (encoding) {
    case Encoding::srgb:
      return is(uint8, 4);
    case Encoding::linear_color:
      return is(float32, 3) || is(float32, 4);
    case Encoding::depth:
      return is(float32, 1);
    case Encoding::normal:
      return is(float32, 3);
    case Encoding::label:
      return is(uint32, 1);
    case Encoding::raw:
      return is(float32, 1) || is(float32, 3) || is(float32, 4);
  }
  return false;
}

}  // namespace

PictureFormat picture_format_of(const std::filesystem::path& path) {
  const std::string ending = ending_of(path);
  if (ending == ".png") return PictureFormat::png;
  if (ending == ".jpg" || ending == ".jpeg") return PictureFormat::jpeg;
  if (ending == ".exr") return PictureFormat::exr;
  if (ending == ".npy") return PictureFormat::npy;
  throw UsageError(fmt::format("{}: a picture's name must end in .png, .jpg, .exr or .npy", path.string()));
}

void check_writable(const std::filesystem::path& path, Encoding encoding) {
  if (picture_format_of(path) == PictureFormat::exr && encoding == Encoding::srgb)
    throw UsageError(fmt::format("{}: EXR is not for 8-bit colour; use .png, .jpg or .npy", path.string()));
}

bool is_only_for_viewing(const std::filesystem::path& path, Encoding encoding) {
  const PictureFormat format = picture_format_of(path);
  if (format == PictureFormat::jpeg) return encoding != Encoding::srgb && encoding != Encoding::linear_color;
  return format == PictureFormat::png && encoding == Encoding::raw;
}

void encode_picture(ByteSink& file, const PictureFile& picture, const WriteOptions& options) {
  if (!fits(picture.pixels, picture.encoding))
    throw std::invalid_argument(picture.path.string() + ": the pixels do not match their encoding");
  switch (picture_format_of(picture.path)) {
    case PictureFormat::png:
      return write_png(file, IntegerRows(picture, options));
    case PictureFormat::jpeg:
      return write_jpeg(file, IntegerRows(picture, options));
    case PictureFormat::exr:
      return write_exr(file, picture.pixels, picture.encoding == Encoding::depth ? "Z" : "Y");
    case PictureFormat::npy:
      return write_npy(file, picture.pixels);
  }
}

void add_pictures(OutputSet& outputs, std::span<const PictureFile> pictures, const WriteOptions& options) {
  for (const PictureFile& picture : pictures) check_writable(picture.path, picture.encoding);
  for (const PictureFile& picture : pictures) encode_picture(outputs.add(picture.path), picture, options);
}

void write_pictures(std::span<const PictureFile> pictures, const WriteOptions& options) {
  OutputSet outputs;
  add_pictures(outputs, pictures, options);
  outputs.commit();
}

}  // namespace twinlight
