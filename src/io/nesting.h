// How deep a text nests, found before a parser spends its stack or its memory on that.
#pragma once

#include <string_view>

namespace twinlight {

// Both throw FileError past the limit, and leave other faults to the parser.
void check_json_nesting(std::string_view text);
/// Each dot of a key is a level too.
void check_toml_nesting(std::string_view text);

}  // namespace twinlight
