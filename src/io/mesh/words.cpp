#include "io/mesh/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/files.h"

namespace twinlight {
namespace {

bool is_space(char c) { return u8(c) <= ' '; }
bool ends_line(char c) { return c == '\n' || c == '\r'; }

}  // namespace

WordReader::WordReader(std::string_view text, size_t start)
    : text_(text), at_(start == 0 ? text.size() - without_mark(text).size() : start) {}

std::string_view WordReader::next() {
  while (at_ < text_.size() && is_space(text_[at_])) ++at_;
  return next_in_line();
}

std::string_view WordReader::next_in_line() {
  while (at_ < text_.size() && is_space(text_[at_]) && !ends_line(text_[at_])) ++at_;
  for (word_start_ = at_; at_ < text_.size() && !is_space(text_[at_]);) ++at_;
  return text_.substr(word_start_, at_ - word_start_);
}

std::string_view WordReader::rest_of_line() {
  next_in_line();
  const size_t start = word_start_;
  size_t end = at_;
  while (!next_in_line().empty()) end = at_;
  at_ += unread().starts_with("\r\n") ? 2 : !unread().empty();
  return text_.substr(start, end - start);
}

std::string_view WordReader::name_in_line() const {
  WordReader words = *this;
  words.next_in_line();
  const size_t start = words.word_start_;
  size_t end = words.at_;
  for (auto word = words.next_in_line(); !word.empty() && word != "#"; word = words.next_in_line())
    end = words.at_;
  return text_.substr(start, end - start);
}

double WordReader::number() {
  const std::string_view word = next();
  if (word.empty()) fail("the file ends where a number should be");
  return parsed(word);
}

size_t WordReader::numbers_in_line(std::span<double> numbers) {
  size_t count = 0;
  for (; count < numbers.size(); ++count) {
    const std::string_view word = next_in_line();
    if (word.empty() || word[0] == '#') break;
    numbers[count] = parsed(word);
  }
  return count;
}

double WordReader::parsed(std::string_view word) const {
  const char* end = word.data() + word.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(word.data() + word.starts_with('+'), end, value);
  // Older programs on Windows write 1.#QNAN, -1.#IND and 1.#INF.
  if (std::abs(value) == 1 && stop != end && *stop == '#' && stop[-1] == '.') return NAN;
  if (error != std::errc() || stop != end) fail(fmt::format("expected a number, got {}", in_quotes(word)));
  return value;
}

void WordReader::fail(const std::string& message) const {
  const std::string_view before = text_.substr(0, word_start_);
  const auto line = 1 + std::ranges::count(before, '\v') +
                    std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
  throw FileError(fmt::format("line {}: {}", line, message));
}

bool equal_but_for_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return lower_case(x) == lower_case(y); });
}

}  // namespace twinlight
