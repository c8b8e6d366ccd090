#include "app/arguments.h"

#include <fmt/format.h>

#include <filesystem>

#include "core/error.h"

namespace twinlight {
namespace {

using Words = std::span<const std::string>;

bool looks_numeric(const std::string& word) {
  return !word.empty() && word.find_first_not_of("0123456789+-.,eE") == std::string::npos;
}

// Anything else may be a folder, such as . or 2024.
bool suits_the_switch(const std::string& flag, const std::string& word) {
  if (flag == "--wireframe" && looks_numeric(word))
    return word.find_first_of("0123456789") != std::string::npos;
  return word == "on" || word == "off" || word == "true" || word == "false" || word == "0" || word == "1";
}

void check_commas(const std::string& flag, Words rest) {
  std::vector<std::string> numbers;
  for (const std::string& word : rest) {
    if (std::error_code error;
        !looks_numeric(word) || (!numbers.empty() && std::filesystem::is_directory(word, error)))
      break;
    if (word != ",") numbers.push_back(word.substr(0, word.find_last_not_of(',') + 1));
  }
  if (numbers.size() > 1)
    throw UsageError(fmt::format("{0} takes commas and no blanks: {0} {1}", flag, fmt::join(numbers, ",")));
}

}  // namespace

std::vector<std::string> tidy_arguments(Words words, const HintOf& hint_of) {
  std::vector<std::string> tidy;
  while (!words.empty() && words.front() != "--") {
    std::string word = words.front();
    words = words.subspan(1);
    const std::optional<std::string> hint = hint_of(word);
    if (hint && !hint->empty()) {
      if (words.empty() || words.front().starts_with("--") || hint_of(words.front()))
        throw UsageError(fmt::format("{0} needs a value: {0} {1}", word, *hint));
      if (hint->find(',') != std::string::npos) check_commas(word, words);
    } else if (hint && !words.empty() && suits_the_switch(word, words.front())) {
      word += "=" + words.front();
      words = words.subspan(1);
    }
    tidy.push_back(word);
  }
  tidy.insert(tidy.end(), words.begin(), words.end());
  return tidy;
}

}  // namespace twinlight
