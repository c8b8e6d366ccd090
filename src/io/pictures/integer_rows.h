// A picture as the 8-bit or 16-bit samples that PNG and JPEG hold.
#pragma once

#include "io/write_picture.h"

namespace twinlight {

class IntegerRows {
 public:
  /// Throws FileError if a depth or a label does not fit 16 bits.
  IntegerRows(const PictureFile& picture, const WriteOptions& options);

  int width() const { return pixels_.width; }
  int height() const { return pixels_.height; }
  int channels() const { return pixels_.channels; }
  int bits() const { return pixels_.channels == 1 ? 16 : 8; }
  size_t row_bytes() const { return size_t(width()) * channels() * bits() / 8; }

  /// Alpha is straight, and 16-bit samples have their high byte first.
  void encode(int y, u8* row) const;

 private:
  Pixels pixels_;
  Encoding encoding_;
  double depth_scale_;
};

}  // namespace twinlight
