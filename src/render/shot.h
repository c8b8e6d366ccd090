// An input and the settings, with every default filled in: all that a Renderer needs.
#pragma once

#include <memory>

#include "core/error.h"
#include "render/settings.h"
#include "scene/scene.h"

namespace twinlight {

enum class InputKind : u8 { model, scene_file };

struct Shot {
  std::shared_ptr<const Scene> scene;  // with the chosen environment
  Camera camera;
  FrameRequest request;
  bool needs_metering = false;  // a model brings its own light, and no exposure was given

  Size size() const { return {request.width, request.height}; }
};

/// Throws UsageError, or FileError for a file that the settings name.
Shot plan_shot(Scene scene, InputKind kind, const Settings& settings);

/// Reads the input, and plans its shot.
Shot load_shot(const std::filesystem::path& input, const Settings& settings, const Warn& warn);

/// Warns if the scene has nothing to draw.
void warn_if_empty(const Scene& scene, const std::filesystem::path& input, const Warn& warn);

}  // namespace twinlight
