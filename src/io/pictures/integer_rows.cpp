#include "io/pictures/integer_rows.h"

#include <fmt/format.h>

#include "core/color.h"
#include "core/error.h"

namespace twinlight {
namespace {

constexpr u32 kLargestSample = 65535;

template <class T>
T largest_value(const Pixels& pixels) {
  T largest = 0;
  for (const T value : pixels.values<T>()) largest = max_of(value, largest);
  return largest;
}

void store_high_byte_first(u32 sample, u8* bytes) {
  bytes[0] = u8(sample >> 8);
  bytes[1] = u8(sample);
}

void encode_color(const float* linear, int channels, u8* bytes) {
  const float alpha = channels == 4 ? saturate(linear[3]) : 1;
  for (int c = 0; c < 3; ++c) bytes[c] = alpha > 0 ? to_byte(linear_to_srgb(linear[c] / alpha)) : 0;
  if (channels == 4) bytes[3] = to_byte(alpha);
}

}  // namespace

IntegerRows::IntegerRows(const PictureFile& picture, const WriteOptions& options)
    : pixels_(picture.pixels), encoding_(picture.encoding), depth_scale_(options.depth_scale) {
  const bool needs_precision = pixels_.channels == 1 || encoding_ == Encoding::raw;
  if (needs_precision && picture_format_of(picture.path) == PictureFormat::png) bits_ = 16;
  if (needs_precision && is_only_for_viewing(picture.path, encoding_)) {
    false_color_.emplace(pixels_);
    return;
  }
  if (encoding_ == Encoding::depth) {
    if (!(depth_scale_ > 0) || std::isinf(depth_scale_))
      throw UsageError("--depth-scale must be a positive number");
    if (const double deepest = largest_value<float>(pixels_); deepest * depth_scale_ >= kLargestSample + 0.5)
      throw FileError(fmt::format(
          "{}: a depth of {:g} overflows a 16-bit PNG at --depth-scale {:g}; use --depth-scale {:g}, or .npy "
          "or .exr",
          picture.path.string(), deepest, depth_scale_,
          std::pow(10, std::floor(std::log10(kLargestSample / deepest)))));
  }
  if (encoding_ == Encoding::label)
    if (const u32 highest = largest_value<u32>(pixels_); highest > kLargestSample)
      throw FileError(fmt::format("{}: the number {} overflows a 16-bit PNG; use .npy or .exr",
                                  picture.path.string(), highest));
}

void IntegerRows::encode_false_color(int y, u8* row) const {
  for (int x = 0; x < width(); ++x) {
    const Vec3 color = false_color_->at(size_t(y) * width() + x);
    for (int c = 0; c < 3; ++c, row += bits_ / 8)
      if (bits_ == 8)
        *row = to_byte(color[c]);
      else
        store_high_byte_first(u32(std::lrint(saturate(color[c]) * kLargestSample)), row);
  }
}

void IntegerRows::encode(int y, u8* row) const {
  if (false_color_) return encode_false_color(y, row);
  const size_t count = size_t(width()) * channels(), first = y * count;
  const auto floats = [&] { return pixels_.values<float>().data() + first; };
  switch (encoding_) {
    case Encoding::srgb:
      std::memcpy(row, &pixels_.values<u8>()[first], count);
      break;
    case Encoding::linear_color:
      for (size_t i = 0; i < count; i += channels()) encode_color(floats() + i, channels(), row + i);
      break;
    case Encoding::normal:
      for (size_t i = 0; i < count; ++i) row[i] = to_byte(floats()[i] / 2 + 0.5f);
      break;
    case Encoding::depth:
      // 0 means that nothing was hit, so no surface may round to it.
      for (size_t i = 0; i < count; ++i) {
        const float depth = floats()[i];
        store_high_byte_first(depth > 0 ? max_of(u32(std::lrint(depth * depth_scale_)), 1u) : 0, row + 2 * i);
      }
      break;
    case Encoding::label:
      for (size_t i = 0; i < count; ++i) store_high_byte_first(pixels_.values<u32>()[first + i], row + 2 * i);
      break;
    case Encoding::raw:
      throw std::invalid_argument("raw floats have no integer form");
  }
}

}  // namespace twinlight
