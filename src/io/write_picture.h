// Pictures to PNG, JPEG, EXR and NPY files. A path's ending chooses the format.
#pragma once

#include <filesystem>
#include <span>

#include "core/pixels.h"
#include "io/output_set.h"

namespace twinlight {

/// What a picture's values mean, which decides how each format stores them.
enum class Encoding : u8 {
  srgb,          // uint8 RGBA, straight alpha: PNG, JPEG, NPY
  linear_color,  // float RGB, or premultiplied RGBA: any format; PNG and JPEG hold it as sRGB
  depth,         // one float: EXR, NPY, or 16-bit PNG times `depth_scale`; JPEG in false colour
  normal,        // three floats: EXR, NPY, or PNG and JPEG as n / 2 + 0.5
  label,         // one uint32: EXR, NPY, or 16-bit PNG; JPEG in false colour
  raw,           // one, three or four floats: EXR, NPY; 16-bit PNG and JPEG in false colour
};

struct PictureFile {
  std::filesystem::path path;
  Encoding encoding = Encoding::srgb;
  Pixels pixels;
};

struct WriteOptions {
  double depth_scale = 1000;  // steps of a 16-bit PNG per scene unit
};

enum class PictureFormat : u8 { png, jpeg, exr, npy };

/// By the ending, in any letter case. Throws UsageError for any other.
PictureFormat picture_format_of(const std::filesystem::path& path);

/// Throws UsageError if the ending is unknown, or its format cannot hold such values. Touches no file.
void check_writable(const std::filesystem::path& path, Encoding encoding);

/// Whether the format only shows such values, so that they cannot be read back from the file.
bool is_only_for_viewing(const std::filesystem::path& path, Encoding encoding);

/// Throws FileError if a value does not fit the format.
void encode_picture(ByteSink& file, const PictureFile& picture, const WriteOptions& options = {});

/// Writes the pictures into a set that the caller commits. Throws FileError if a write fails or a value does
/// not fit its format.
void add_pictures(OutputSet& outputs, std::span<const PictureFile> pictures,
                  const WriteOptions& options = {});

/// Writes all of the pictures, or none.
void write_pictures(std::span<const PictureFile> pictures, const WriteOptions& options = {});

}  // namespace twinlight
