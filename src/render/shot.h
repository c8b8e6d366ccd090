// An input and the settings, with every default filled in: all that a Renderer needs.
#pragma once

#include <memory>

#include "io/input.h"
#include "render/settings.h"

namespace twinlight {

struct Shot {
  std::shared_ptr<const Scene> scene;  // with the chosen environment
  Camera camera;
  FrameRequest request;
  bool needs_metering = false;  // the input's only light is that of models, and no exposure was given
  bool may_be_dark = false;     // the input's own light has kept the studio off

  Size size() const { return {request.width, request.height}; }
};

/// Throws UsageError, or FileError for a file that the settings name.
Shot plan_shot(Input input, const Settings& settings);

/// Reads the input, and plans its shot.
Shot load_shot(const std::filesystem::path& input, const Settings& settings, const Warn& warn);

bool has_elements(const Scene& scene);

/// Warns if the scene has nothing to draw.
void warn_if_empty(const Scene& scene, const std::filesystem::path& input, const Warn& warn);

}  // namespace twinlight
