#include "io/gltf/uri.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "io/named_file.h"

namespace twinlight::gltf {
namespace {

constexpr u8 kNotBase64 = 255;
constexpr auto kBase64Values = [] {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<u8, 256> values{};
  values.fill(kNotBase64);
  for (size_t i = 0; i < kDigits.size(); ++i) values[u8(kDigits[i])] = u8(i);
  return values;
}();

Bytes decode_base64(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  Bytes bytes(text.size() * 3 / 4);
  u8* out = bytes.data();
  u32 bits = 0, bit_count = 0;
  for (const char digit : text) {
    const u8 value = kBase64Values[u8(digit)];
    if (value == kNotBase64) throw FileError("is not valid base64");
    bits = bits << 6 | value;
    bit_count += 6;
    if (bit_count >= 8) *out++ = u8(bits >> (bit_count -= 8));
  }
  return bytes;
}

// A percent sign without two hexadecimal digits stands for itself.
std::string decode_percents(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    u8 byte = 0;
    const char* digits = text.data() + i + 1;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0;
    decoded += is_escape ? char(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

}  // namespace

Bytes read_data_uri(std::string_view uri) {
  constexpr std::string_view kMarker = ";base64,";
  const size_t marker = uri.find(kMarker);
  if (marker == uri.npos) throw FileError("is not in base64");
  return decode_base64(uri.substr(marker + kMarker.size()));
}

std::filesystem::path file_of_uri(std::string_view uri, const std::filesystem::path& folder,
                                  const Reach& reach) {
  if (uri.find("://") != uri.npos && !uri.starts_with("file:"))
    throw FileError("only paths of local files and data URIs are read");
  std::filesystem::path path = path_of_uri(uri, folder, reach);
  reach.refuse_if_beyond(path);
  return path;
}

std::filesystem::path path_of_uri(std::string_view uri, const std::filesystem::path& folder,
                                  const Reach& reach) {
  std::string name = decode_percents(uri);
  std::ranges::replace(name, '\\', '/');
  if (reach.has(folder / name)) return folder / name;
  // Some exporters do not escape a percent sign.
  for (const std::string& spelling : {name, std::string(uri)})
    if (std::filesystem::path found = find_named_file(folder, spelling, reach); !found.empty()) return found;
  return folder / name;
}

std::string describe_uri(std::string_view uri) { return is_data_uri(uri) ? "the data URI" : in_quotes(uri); }

}  // namespace twinlight::gltf
