// What reading a model or a scene file gives.
#pragma once

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight {

/// Where an input's light comes from. A scene file's own lights or environment count before its models'.
enum class LitBy : u8 { nothing, models, scene_file };

struct Input {
  Scene scene;
  LitBy lit_by = LitBy::nothing;
  bool has_sky = false;  // the last light is then part of the environment
  /// A scene file's settings, as the names and values of the command's options.
  std::vector<std::pair<std::string, std::string>> options;
};

/// How many faults of a scene file to look for.
enum class Faults : u8 { first, all };

struct SceneFileFault {
  std::string message;  // starts with file:line:column
  std::string line;     // as much of it as is worth showing
  size_t column = 0;    // in characters of that, from 0
};

/// In the files' order. what() is the first one's message.
struct SceneFileFaults : FileError {
  explicit SceneFileFaults(std::vector<SceneFileFault> faults)
      : FileError(faults.front().message), all(std::move(faults)) {}

  std::vector<SceneFileFault> all;
};

}  // namespace twinlight
