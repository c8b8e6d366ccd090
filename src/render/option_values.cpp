#include "render/option_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/color.h"
#include "core/error.h"
#include "io/files.h"

namespace twinlight {
namespace {

[[noreturn]] void expected(std::string_view what) { throw UsageError(fmt::format("expected {}", what)); }

// All of the text must be the number, but for blanks around it and a plus sign.
template <class Number, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, base...);
  if (error != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

// Empty unless every part is a number.
template <class Number>
std::vector<Number> to_numbers(std::string_view text, std::string_view separators) {
  std::vector<Number> numbers;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::optional<Number> number = to_number<Number>(text.substr(start, end - start));
    if (!number) return {};
    numbers.push_back(*number);
    start = end + 1;
  }
  return numbers;
}

// Whether a float holds each of them.
bool fit_floats(const std::vector<double>& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::abs(number) < 1e38; });
}

}  // namespace

u32 parse_whole(std::string_view text, u32 low, u32 high) {
  const std::optional<u32> number = to_number<u32>(text);
  if (!number || *number < low || *number > high)
    expected(fmt::format("a whole number from {} to {}", low, high));
  return *number;
}

double parse_number(std::string_view text, double low, double high) {
  const std::optional<double> number = to_number<double>(text);
  if (!number || *number < low || *number > high) expected(fmt::format("a number from {} to {}", low, high));
  return *number;
}

double parse_positive(std::string_view text, double limit) {
  const std::optional<double> number = to_number<double>(text);
  if (!number || *number <= 0 || *number >= limit)
    expected(std::isinf(limit) ? "a number above 0" : fmt::format("a number above 0 and below {}", limit));
  return *number;
}

size_t parse_word(std::string_view text, std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, text);
  if (found == words.end())
    expected(fmt::format("{} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back()));
  return found - words.begin();
}

bool parse_switch(std::string_view text) {
  if (text == "on" || text == "true") return true;
  if (text == "off" || text == "false") return false;
  expected("on or off");
}

DVec3 parse_vector(std::string_view text) {
  const std::vector<double> numbers = to_numbers<double>(text, ",");
  if (numbers.size() != 3 || !fit_floats(numbers)) expected("three numbers, such as 0,1.5,-2");
  return {numbers[0], numbers[1], numbers[2]};
}

Intrinsics parse_intrinsics(std::string_view text) {
  const std::vector<double> numbers = to_numbers<double>(text, ",");
  if (numbers.size() != 4 || !fit_floats(numbers) || numbers[0] <= 0 || numbers[1] <= 0)
    expected("FX,FY,CX,CY in pixels, with FX and FY above 0");
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Size parse_size(std::string_view text) {
  const std::vector<int> sides = to_numbers<int>(text, "xX");
  if (sides.size() != 2 || std::ranges::min(sides) < 1 || std::ranges::max(sides) > kMaxImageSide)
    expected(fmt::format("WxH, from 1x1 to {0}x{0}", kMaxImageSide));
  return {sides[0], sides[1]};
}

DeviceChoice parse_device(std::string_view text) {
  if (text == "auto") return {};
  if (text == "cpu") return {DeviceKind::cpu};
  if (text == "cuda") return {DeviceKind::cuda};
  if (constexpr std::string_view kPrefix = "cuda:"; text.starts_with(kPrefix))
    if (const std::optional<u16> index = to_number<u16>(text.substr(kPrefix.size())))
      return {DeviceKind::cuda, *index, true};
  expected("auto, cpu, cuda or cuda:N");
}

EnvironmentChoice parse_environment(std::string_view text) {
  if (text == "studio") return BuiltInEnvironment::studio;
  if (text == "none") return BuiltInEnvironment::none;
  std::error_code ignored;
  if (const std::string ending = ending_of(text);
      ending == ".hdr" || ending == ".exr" || std::filesystem::is_directory(text, ignored))
    return std::filesystem::path(text);
  const std::vector<double> numbers = to_numbers<double>(text, ",");
  if (numbers.size() != 3 || !fit_floats(numbers) || std::ranges::min(numbers) < 0)
    expected("an .hdr or .exr file, a radiance such as 1,1,1, studio or none");
  return Vec3(numbers[0], numbers[1], numbers[2]);
}

Background parse_background(std::string_view text) {
  if (text == "transparent") return {BackgroundKind::transparent};
  if (text == "env") return {BackgroundKind::environment};
  // A shell may take an unquoted # for a comment, so people also leave it out.
  if (text.starts_with('#')) text.remove_prefix(1);
  const std::optional<u32> rgb = to_number<u32>(text, 16);
  if (!rgb || text.size() != 6 || text.find_first_of("+ ") != std::string_view::npos)
    expected("transparent, env or a colour such as '#336699'");
  const auto channel = [&](int shift) { return srgb_to_linear(float(*rgb >> shift & 255) / 255); };
  return {BackgroundKind::color, {channel(16), channel(8), channel(0)}};
}

}  // namespace twinlight
