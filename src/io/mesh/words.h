// Reads text as words between white space, and knows the line for its errors.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace twinlight {

class WordReader {
 public:
  /// Skips a byte-order mark.
  explicit WordReader(std::string_view text, size_t start = 0);

  /// Empty at the end of the text.
  std::string_view next();
  /// Empty at the end of the line.
  std::string_view next_in_line();
  /// Without white space at its ends. The next word is then on the following line.
  std::string_view rest_of_line();
  /// The same up to a # that stands alone, since names such as "Material #2" are common. It does not move on.
  std::string_view name_in_line() const;
  /// Moves to the line's end, in a text whose lines all end in a line feed.
  void skip_line() { at_ = std::min(text_.find('\n', at_), text_.size()); }
  /// Throws FileError unless the next word is one. NaN and infinity count.
  double number();
  /// Likewise, up to the line's end or a # that begins a comment. Returns how many it found.
  size_t numbers_in_line(std::span<double> numbers);

  std::string_view unread() const { return text_.substr(at_); }
  /// Throws FileError, with the line of the last word. A vertical tab counts as a line, but does not end one.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  double parsed(std::string_view word) const;

  std::string_view text_;
  size_t at_ = 0, word_start_ = 0;
};

bool equal_but_for_case(std::string_view a, std::string_view b);

}  // namespace twinlight
