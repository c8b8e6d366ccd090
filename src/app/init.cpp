#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands.h"
#include "app/console.h"
#include "io/load_scene.h"
#include "io/output_set.h"
#include "io/scene_file/read_scene_file.h"
#include "render/shot.h"
#include "scene/inspect.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStarter =
    R"(# A twinlight scene. Lengths are metres, angles are degrees, and +Y is up.
# `twinlight check` finds mistakes in it, and `twinlight schema --reference` lists every key.
version = 1

[render]            # The command's options override these.
size = [1280, 720]
spp = 64            # More samples give a cleaner picture.

[camera]            # Without one, everything is framed.
eye = {eye}
target = {target}
fov_y = 30

{subject}
[[shape]]           # Also: sphere, box, disc, cylinder, cone, torus, triangles.
type = "plane"
size = {floor_size:.3g}
translate = {floor}
material = {{ color = {{ checker = [0.45, 0.55], repeat = 50 }}, roughness = 0.8 }}

[material.paint]    # A colour is linear [r, g, b], or sRGB "#RRGGBB".
color = "#c8452c"
roughness = 0.4
clearcoat = 1       # Try metallic = 1, or transmission = 1 with roughness = 0.

{off}[environment]       # Or preset = "studio", or path = "room.hdr".
{off}preset = "sky"
{off}sun_elevation = 40

# [[light]]         # Also: sun, point, spot, disc.
# type = "rectangle"
# position = {lamp}
# target = {target}
# size = {lamp_size:.3g}
# intensity = 10
)";

constexpr std::string_view kBall = R"([[shape]]
type = "sphere"
radius = 0.5
translate = [0, 0.5, 0]
material = "paint"
)";

constexpr std::string_view kModel = R"([[model]]           # Its path is relative to this file.
path = {}
rotate = [0, 0, 0]
# material = "paint"
)";

// To about a thousandth of the size, however far from the origin it lies.
std::string list_of(DVec3 v, double size) {
  const int decimals = int(clamp_to(3 - std::floor(std::log10(size)), 0.0, 40.0));
  return fmt::format("[{0:.{3}f}, {1:.{3}f}, {2:.{3}f}]", v.x, v.y, v.z, decimals);
}

// A string of JSON is one of TOML too.
std::string quoted_path(const fs::path& model, const fs::path& output) try {
  const fs::path folder =
      fs::proximate(fs::absolute(model).parent_path(), fs::absolute(output).parent_path());
  return nlohmann::json((folder / model.filename()).lexically_normal().string()).dump();
} catch (const nlohmann::json::type_error&) {
  throw FileError(model.string() + ": a scene file can name it only if its name is UTF-8");
}

std::string starter_text(const Bounds& bounds, const std::string& subject, bool lights_itself) {
  const DVec3 middle = bounds.center();
  const double size = bounds.high == bounds.low ? 1 : glm::distance(bounds.low, bounds.high);
  return fmt::format(kStarter, fmt::arg("subject", subject), fmt::arg("off", lights_itself ? "# " : ""),
                     fmt::arg("target", list_of(middle, size)),
                     fmt::arg("eye", list_of(middle + size * DVec3(1, 0.6, 1.5), size)),
                     fmt::arg("floor", list_of({middle.x, bounds.low.y, middle.z}, size)),
                     fmt::arg("floor_size", 40 * size), fmt::arg("lamp_size", size),
                     fmt::arg("lamp", list_of(middle + size * DVec3(-1, 1.5, 1), size)));
}

}  // namespace

ExitCode run_init(const fs::path& model, const fs::path& output) {
  if (!is_scene_file(output)) throw UsageError(output.string() + ": a scene file's name must end in .toml");
  Bounds bounds = {{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
  bool lights_itself = false;
  if (!model.empty()) {
    const Input input = load_input(model, warning_printer());
    const Scene& scene = input.scene;
    lights_itself = input.lit_by != LitBy::nothing;
    warn_if_empty(scene, model, warning_printer(true));
    if (const Bounds own = world_bounds(scene); !own.is_empty()) bounds = own;
  }
  if (std::error_code error; exists(fs::symlink_status(output, error)))
    throw FileError(output.string() + ": exists already, and is left as it is");
  OutputSet files;
  files.add_text(output, starter_text(bounds,
                                      model.empty() ? std::string(kBall)
                                                    : fmt::format(kModel, quoted_path(model, output)),
                                      lights_itself));
  files.commit();
  print_note(fmt::format("wrote {0}; see it with: twinlight render {0} -o scene.png", output.string()));
  return ExitCode::done;
}

}  // namespace twinlight
