// Results on stdout, as JSON or as a table.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace twinlight {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become the replacement character, and numbers that are not finite become null.
void print_json(const Json& value);

std::string time_text(double milliseconds);

using Row = std::vector<std::string>;

/// The first `text_columns` are set flush left, and the others flush right.
void print_table(const std::vector<Row>& rows, size_t text_columns);

}  // namespace twinlight
