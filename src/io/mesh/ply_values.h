// The numbers of a PLY file, one after another, in any of its encodings.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/files.h"
#include "io/in_parallel.h"
#include "io/mesh/ply_header.h"

namespace twinlight::ply {

class Values {
 public:
  static constexpr u32 kRowsPerPiece = 1 << 14;

  /// `words` stands at the first byte of the data.
  Values(WordReader words, Encoding encoding) : words_(words), bytes_(words.unread()), encoding_(encoding) {}

  /// A double holds every type exactly.
  double next(Type type) {
    if (encoding_ == Encoding::text) return words_.number();
    switch (type) {
      case Type::int8:
        return take<std::int8_t>();
      case Type::uint8:
        return take<u8>();
      case Type::int16:
        return take<std::int16_t>();
      case Type::uint16:
        return take<u16>();
      case Type::int32:
        return take<int>();
      case Type::uint32:
        return take<u32>();
      case Type::float32:
        return take<float>();
      default:
        return take<double>();
    }
  }

  /// A scalar is a list of one.
  void next_list(const Property& property, std::vector<double>& list) {
    list.clear();
    for (size_t left = next_count(property); left > 0; --left) list.push_back(next(property.type));
  }

  /// Passes over the element, and calls read(values, first row, rows) for runs of its rows on all cores.
  void read_in_pieces(const Element& element, auto read) {
    std::vector<Values> starts;
    std::exception_ptr fault;  // an earlier one may lie in what is skipped
    const bool are_rows_alike =
        encoding_ != Encoding::text &&
        std::ranges::none_of(element.properties, [](const Property& p) { return p.count_type.has_value(); });
    try {
      for (u32 row = 0, rows = 1; row < element.count; row += rows) {
        if (row % kRowsPerPiece == 0) starts.push_back(*this);
        if (are_rows_alike) rows = min_of(element.count - row, kRowsPerPiece);
        for (const Property& property : element.properties) skip(property.type, rows * next_count(property));
      }
    } catch (const FileError&) {
      fault = std::current_exception();
    }
    for_each_piece(starts.size(), [&](size_t piece) {
      const u32 first = u32(piece) * kRowsPerPiece;
      Values own = starts[piece];
      read(own, first, min_of(element.count - first, kRowsPerPiece));
    });
    if (fault) std::rethrow_exception(fault);
  }

  /// Refuses before any memory is spent. In text, each value takes at least a byte.
  void check_room(const Element& element) const {
    u64 row_bytes = 0;
    for (const Property& property : element.properties)
      row_bytes +=
          encoding_ == Encoding::text ? 1 : kSizes[size_t(property.count_type.value_or(property.type))];
    if (element.count * row_bytes > bytes_.size())
      throw FileError(fmt::format("its header promises {} of {}, more than the file holds", element.count,
                                  in_quotes(element.name)));
  }

  /// Text that is left over means that a count is wrong, perhaps an early one.
  void check_end() {
    if (encoding_ == Encoding::text && !words_.next().empty())
      fail("there are more numbers than the header promises");
  }

  [[noreturn]] void fail(const std::string& message) const {
    if (encoding_ == Encoding::text) words_.fail(message);
    throw FileError(fmt::format("byte {} after the header: {}", at_, message));
  }

 private:
  static constexpr size_t kSizes[] = {1, 1, 2, 2, 4, 4, 4, 8};

  size_t next_count(const Property& property) {
    if (!property.count_type) return 1;
    const double count = next(*property.count_type);
    if (!(count >= 0 && count <= double(bytes_.size()) && count == double(i64(count))))
      fail(fmt::format("{} cannot have {} entries", in_quotes(property.name), count));
    return size_t(count);
  }

  void skip(Type type, size_t count) {
    if (encoding_ == Encoding::text) {
      for (; count > 0; --count)
        if (words_.next().empty()) fail("the file ends where a number should be");
    } else {
      if (bytes_.size() - at_ < count * kSizes[size_t(type)]) fail("the file ends too soon");
      at_ += count * kSizes[size_t(type)];
    }
  }

  template <class T>
  T take() {
    if (bytes_.size() - at_ < sizeof(T)) fail("the file ends too soon");
    auto bytes = load_unaligned<std::array<u8, sizeof(T)>>(reinterpret_cast<const u8*>(&bytes_[at_]));
    at_ += sizeof(T);
    if (encoding_ == Encoding::big_endian) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }

  WordReader words_;
  std::string_view bytes_;
  Encoding encoding_;
  size_t at_ = 0;
};

}  // namespace twinlight::ply
