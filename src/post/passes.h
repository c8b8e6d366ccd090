// The pictures that one render can give.
#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "core/pixels.h"

namespace twinlight {

enum class Pass : u8 {
  display,  // `color` after exposure and tone mapping: sRGB with straight alpha, as 8-bit files hold it
  color,
  depth,
  distance,
  normal,
  normal_camera,
  position,
  albedo,
  id,
  material,
  triangle,
};

struct PassFormat {
  std::string_view name;
  int channels;
  ChannelType type;
};

inline constexpr auto kPassFormats = std::to_array<PassFormat>({
    {"display", 4, ChannelType::uint8},
    {"color", 4, ChannelType::float32},
    {"depth", 1, ChannelType::float32},
    {"distance", 1, ChannelType::float32},
    {"normal", 3, ChannelType::float32},
    {"normal_camera", 3, ChannelType::float32},
    {"position", 3, ChannelType::float32},
    {"albedo", 3, ChannelType::float32},
    {"id", 1, ChannelType::uint32},
    {"material", 1, ChannelType::uint32},
    {"triangle", 1, ChannelType::uint32},
});
inline constexpr size_t kPassCount = kPassFormats.size();

constexpr const PassFormat& format_of(Pass pass) { return kPassFormats[size_t(pass)]; }

class PassSet {
 public:
  PassSet(std::initializer_list<Pass> passes = {}) {
    for (const Pass pass : passes) add(pass);
  }
  void add(Pass pass) { bits_.set(size_t(pass)); }
  bool has(Pass pass) const { return bits_.test(size_t(pass)); }

 private:
  std::bitset<kPassCount> bits_;
};

}  // namespace twinlight
