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
};

/// How many faults of a scene file to look for.
enum class Faults : u8 { first, all };

/// The faults of a scene file, a line each and in the file's order. what() is the first.
struct SceneFileFaults : FileError {
  explicit SceneFileFaults(std::vector<std::string> all) : FileError(all.front()), lines(std::move(all)) {}

  std::vector<std::string> lines;
};

}  // namespace twinlight
