#include "io/pictures/hdr.h"

#include <sstream>
#include <vector>

namespace twinlight {
namespace {

ByteSpan take(ByteSpan& rest, size_t count) {
  if (count > rest.size()) throw FileError("the HDR file is cut short");
  const ByteSpan taken = rest.first(count);
  rest = rest.subspan(count);
  return taken;
}

std::string_view take_line(ByteSpan& rest) {
  std::string_view line = as_text(take(rest, min_of(as_text(rest).find('\n'), rest.size()) + 1));
  line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  return line;
}

// A row is plain pixels, or a mark and then each of the four channels in runs.
void read_row(ByteSpan& rest, std::span<u8> rgbe) {
  const size_t width = rgbe.size() / 4;
  if (width < 8 || rest.size() < 4 || rest[0] != 2 || rest[1] != 2 || rest[2] >= 128) {
    std::memcpy(rgbe.data(), take(rest, rgbe.size()).data(), rgbe.size());
    return;
  }
  const ByteSpan mark = take(rest, 4);
  if (size_t(mark[2] << 8 | mark[3]) != width) throw FileError("a row of the HDR file has the wrong length");
  for (size_t channel = 0; channel < 4; ++channel)
    for (size_t x = 0; x < width;) {
      const u8 code = take(rest, 1)[0];
      const bool repeats = code > 128;
      const size_t count = repeats ? code - 128 : code;
      if (count > width - x) throw FileError("a run in the HDR file is longer than its row");
      const ByteSpan values = take(rest, repeats ? 1 : count);
      for (size_t i = 0; i < count; ++i) rgbe[4 * x++ + channel] = values[repeats ? 0 : i];
    }
}

glm::ivec2 take_header(ByteSpan& bytes) {
  if (!as_text(bytes).starts_with("#?")) throw FileError("is not a Radiance HDR file");
  for (std::string_view line; !(line = take_line(bytes)).empty();)
    if (line.starts_with("FORMAT=") && line.find("rgbe") == line.npos)
      throw FileError(fmt::format("{} is not supported; save the HDR file as RGBE", in_quotes(line)));
  std::string rows, columns;
  i64 width = 0, height = 0;
  std::istringstream(std::string(take_line(bytes))) >> rows >> height >> columns >> width;
  if (rows != "-Y" || columns != "+X") throw FileError("the HDR file's size must read -Y height +X width");
  check_picture_size(width, height);
  // Each channel's run of up to 127 pixels takes two bytes.
  if (size_t(height * (width / 127) * 8) > bytes.size()) throw FileError("the HDR file is cut short");
  return {width, height};
}

}  // namespace

glm::ivec2 hdr_size(ByteSpan bytes) { return take_header(bytes); }

StoredPicture read_hdr(ByteSpan bytes) {
  const glm::ivec2 size = take_header(bytes);
  StoredPicture picture(size.x, size.y, 3, ChannelType::float32);
  float scales[256] = {};
  for (int exponent = 1; exponent < 256; ++exponent) scales[exponent] = std::ldexp(1.0f, exponent - 128 - 8);
  auto* out = reinterpret_cast<float*>(picture.bytes.data());
  std::vector<u8> rgbe(4 * size.x);
  for (int y = 0; y < size.y; ++y) {
    read_row(bytes, rgbe);
    for (size_t i = 0; i < rgbe.size(); i += 4)
      for (size_t c = 0; c < 3; ++c) *out++ = float(rgbe[i + c]) * scales[rgbe[i + 3]];
  }
  return picture;
}

}  // namespace twinlight
