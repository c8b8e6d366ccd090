#include "dataset/store/tar.h"

#include <fmt/core.h>

#include <array>
#include <numeric>

namespace twinlight::dataset {
namespace {

constexpr size_t kBlock = 512, kLongestPlainName = 100;
constexpr u64 kLargestPlainSize = (u64(1) << 33) - 1;
constexpr std::array<u8, 2 * kBlock> kZeros = {};

void add_entry(PlainFile& tar, std::string_view name, char type, ByteSpan bytes) {
  std::string header(kBlock, '\0');
  const auto put = [&](size_t offset, std::string_view field) {
    header.replace(offset, field.size(), field);
  };
  put(0, name.substr(0, kLongestPlainName));
  put(100, "0000644");
  put(108, "0000000");
  put(116, "0000000");  // the mode, the user and the group
  put(124, fmt::format("{:011o}", bytes.size() & kLargestPlainSize));
  put(136, "00000000000");  // the time
  put(148, "        ");     // the checksum, as it counts itself
  put(156, {&type, 1});
  put(257, "ustar");
  put(263, "00");
  const ByteSpan summed = as_bytes(header);
  put(148, fmt::format("{:06o}", std::accumulate(summed.begin(), summed.end(), 0u)) + '\0');
  tar.write(as_bytes(header));
  tar.write(bytes);
  tar.write(ByteSpan(kZeros).first(-bytes.size() % kBlock));
}

// It starts with its own length, those digits included.
std::string pax_record(std::string_view key, std::string_view value) {
  const std::string rest = fmt::format(" {}={}\n", key, value);
  size_t length = rest.size();
  while (length < std::to_string(length).size() + rest.size()) ++length;
  return std::to_string(length) + rest;
}

}  // namespace

void add_to_tar(PlainFile& tar, const std::string& name, ByteSpan bytes) {
  if (name.size() > kLongestPlainName || bytes.size() > kLargestPlainSize)
    add_entry(tar, "pax", 'x',
              as_bytes(pax_record("path", name) + pax_record("size", std::to_string(bytes.size()))));
  add_entry(tar, name, '0', bytes);
}

void end_tar(PlainFile& tar) { tar.write(kZeros); }

}  // namespace twinlight::dataset
