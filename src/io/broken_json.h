// The message for text that is not JSON.
#pragma once

#include <string_view>

#include "core/error.h"

namespace twinlight {

/// The parser's message starts with its own error code, and may end with any amount of the file.
[[noreturn]] inline void fail_on_broken_json(std::string_view parser_message) {
  parser_message.remove_prefix(parser_message.find("] ") + 2);
  throw FileError("the JSON is broken: " +
                  std::string(parser_message.substr(0, parser_message.find("; last read"))));
}

}  // namespace twinlight
