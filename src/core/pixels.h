// A picture in host memory that belongs to someone else.
#pragma once

#include <span>

#include "core/portable.h"

namespace twinlight {

enum class ChannelType : u8 { uint8, uint32, float32 };

/// Rows run from top to bottom without gaps, and a pixel's channels lie together.
struct Pixels {
  int width = 0, height = 0, channels = 0;
  ChannelType type = ChannelType::uint8;
  const void* data = nullptr;

  size_t value_count() const { return size_t(width) * height * channels; }
  size_t byte_count() const { return value_count() * (type == ChannelType::uint8 ? 1 : 4); }

  template <class T>
  std::span<const T> values() const {
    return {static_cast<const T*>(data), byte_count() / sizeof(T)};
  }
};

}  // namespace twinlight
