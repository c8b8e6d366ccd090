// The format of scene files, for editors and for people.
#pragma once

#include <string>

namespace twinlight::scene_file {

/// JSON Schema, draft 7.
std::string schema_text();

/// Markdown.
std::string reference_text();

}  // namespace twinlight::scene_file
