#include "io/nesting.h"

#include <algorithm>
#include <vector>

#include "io/limits.h"

namespace twinlight {
namespace {

constexpr std::string_view kLevels = "levels of nesting or more";

// Gives the place of the last character of the string that opens at `start`.
size_t end_of_string(std::string_view text, size_t start, std::string_view quotes) {
  for (size_t at = start + quotes.size(); (at = text.find(quotes, at)) != text.npos; ++at) {
    const size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (quotes[0] == '"' && backslashes % 2 == 1) continue;
    // TOML lets quotes stand just inside three of them.
    return quotes.size() == 1 ? at : std::min(text.find_first_not_of(quotes[0], at), text.size()) - 1;
  }
  return text.size();
}

}  // namespace

void check_json_nesting(std::string_view text) {
  for (size_t at = 0, depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') at = end_of_string(text, at, "\"");
    if (c == '[' || c == '{') check_count(double(++depth), kDeepestNesting, kLevels);
    if (c == ']' || c == '}') depth -= depth > 0;
  }
}

void check_toml_nesting(std::string_view text) {
  std::vector<size_t> open = {0};  // the depth within each bracket
  for (size_t at = 0, depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\'') {
      const std::string_view three = c == '"' ? R"(""")" : "'''";
      at = end_of_string(text, at, three.substr(0, text.substr(at).starts_with(three) ? 3 : 1));
    }
    if (c == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (c == '.' || c == '[' || c == '{') check_count(double(++depth), kDeepestTables, kLevels);
    if (c == '[' || c == '{') open.push_back(depth);
    if ((c == ']' || c == '}') && open.size() > 1) open.pop_back();
    if (c == ',' || c == '\n') depth = open.back();
  }
}

}  // namespace twinlight
