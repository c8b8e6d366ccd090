// An input and the settings, with every default filled in: all that a Renderer needs.
#pragma once

#include <memory>

#include "io/input.h"
#include "io/read_cache.h"
#include "render/renderer.h"
#include "render/timeline.h"

namespace twinlight {

struct Shot {
  std::shared_ptr<Scene> scene;  // with the chosen environment
  Camera camera;
  FrameRequest request;
  bool needs_metering = false;  // the input's only light is that of models, and no exposure was given
  bool may_be_dark = false;     // the input's own light has kept the studio off
  Timeline timeline;
  Settings settings;  // with those of the scene file

  Size size() const { return {request.width, request.height}; }
};

std::optional<Environment> make_environment(const EnvironmentChoice& choice, ReadCache* cache = nullptr);

/// What an input brings.
struct OwnLight {
  LitBy lit_by = LitBy::nothing;
  bool has_environment = false;
};

/// Empty if the input keeps its own, or stays without one.
std::optional<EnvironmentChoice> replacing_environment(const Settings& settings, OwnLight own);

/// Removes the light that belongs to the input's environment, if it has one.
std::optional<Light> take_sun_of_sky(Input& input);

/// At its first frame. Throws UsageError, or FileError for a file that the settings name.
Shot plan_shot(Input input, const Settings& given, ReadCache* cache = nullptr);

/// The same for a scene that has its environment, and settings that have the input's.
Shot plan_shot_of(std::shared_ptr<Scene> scene, OwnLight own, Settings settings);

/// Moves the shot, and the renderer that has loaded its scene, to another frame.
void go_to_frame(u32 frame, Shot& shot, Renderer& renderer);

/// Reads the input, and plans its shot.
Shot load_shot(const std::filesystem::path& input, const Settings& settings, const Warn& warn,
               ReadCache* cache = nullptr);

/// The two halves of that.
Input load_for(const std::filesystem::path& input, const Settings& settings, const Warn& warn,
               ReadCache* cache = nullptr);
void warn_of_idle_options(const Shot& shot, const Warn& warn);

u32 default_samples(Mode mode, const Scene& scene);

bool has_elements(const Scene& scene);

/// Warns if the scene has nothing to draw.
void warn_if_empty(const Scene& scene, const std::filesystem::path& input, const Warn& warn);

}  // namespace twinlight
