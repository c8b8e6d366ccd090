// A picture as the 8-bit or 16-bit samples that PNG and JPEG hold.
#pragma once

#include <optional>

#include "io/pictures/false_color.h"
#include "io/write_picture.h"

namespace twinlight {

class IntegerRows {
 public:
  /// Throws FileError if a depth or a label does not fit 16 bits.
  IntegerRows(const PictureFile& picture, const WriteOptions& options);

  int width() const { return pixels_.width; }
  int height() const { return pixels_.height; }
  int channels() const { return false_color_ ? 3 : pixels_.channels; }
  int bits() const { return bits_; }
  size_t row_bytes() const { return size_t(width()) * channels() * bits() / 8; }

  /// Alpha is straight, and 16-bit samples have their high byte first.
  void encode(int y, u8* row) const;

 private:
  void encode_false_color(int y, u8* row) const;

  Pixels pixels_;
  Encoding encoding_;
  double depth_scale_;
  int bits_ = 8;
  std::optional<FalseColor> false_color_;
};

}  // namespace twinlight
