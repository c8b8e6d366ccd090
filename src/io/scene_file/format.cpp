#include "io/scene_file/format.h"

#include <algorithm>

#include "io/scene_file/types.h"

namespace twinlight::scene_file {
namespace {

using namespace types;
using Keys = std::vector<Key>;

constexpr double kMostWhole = 4294967295;

Keys operator+(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Keys keyframes(std::string_view kind) {
  return {{"keyframes", list("a list of tables", table(kind), 1), "",
           "Values at rising times. What no keyframe sets stays as it is."},
          {"interpolation", word({"linear", "smooth", "step"}), R"("linear")",
           "Between keyframes. `smooth` starts and ends at rest, and never overshoots."}};
}

Key grid_key() { return {"grid", table("grid"), "", "Repeats it. The copies share their triangles."}; }

Keys placement() {
  return Keys{{"scale", factors(3), "1", "Applied first."},
              {"rotate", vector(), "[0, 0, 0]", "Degrees about X, then Y, then Z."},
              {"translate", vector(), "[0, 0, 0]", "Applied last."},
              grid_key()} +
         keyframes("keyframe");
}

Keys members() {
  return {{"shape", tables("shape", "shape"), "", "Simple solids and inline triangles."},
          {"model", tables("model", "model"), "", "Model files, and other scene files."},
          {"group", tables("group", "group"), "", "Things that are placed together."},
          {"light", tables("light", "light"), "", "Lamps, suns and glowing panels."}};
}

Type material_choice() { return either("a material's name, or a table", {text(), table("material")}); }

Table file() {
  return {
      "file", "Every key is optional.",
      Keys{{"version", integer(kVersion, kVersion), "1", "Of this format."},
           {"include",
            either("a file's name, or a list of them", {path(), list("a list of files' names", path())}), "",
            "Scene files whose tables follow this one's. Of two settings, environments or materials of one "
            "name, the earlier counts."},
           {"render", table("render"), "", "Settings, which the command's options override."},
           {"camera", tables("camera", "camera"), "",
            "The first is the default. Without one, everything is framed."},
           {"environment", table("environment"), "", "Light from far away. It also shows as the background."},
           {"material", named("a table for each name, written [material.NAME]", table("material")), "",
            "Materials that shapes and models can name."}} +
          members()};
}

Table render() {
  return {
      "render",
      "Each key means what the command's option of that name does, and has its default.",
      {{"mode", word({"raster", "hybrid", "path"}), "",
        "Rasterize, add traced shadows and reflections, or trace paths."},
       {"size", numbers(2, integer(1, 16384)), "", "Width and height, in pixels."},
       {"spp", integer(1, 1 << 24), "", "Samples per pixel."},
       {"bounces", integer(0, 255), "", "Most bounces of a ray."},
       {"seed", integer(0, kMostWhole), "", "Chooses the noise."},
       {"denoise", flag(), "", "Whether to remove the noise."},
       {"time_limit", number(kPositive), "", "Seconds after which a frame gets no more samples."},
       {"camera", text(), "", "The name of the camera to use."},
       {"background",
        either(R"("transparent", "env" or "#RRGGBB")", {color_code(), word({"transparent", "env"})}), "",
        "What shows where nothing is hit."},
       {"tonemap", word({"neutral", "agx", "aces", "filmic", "none"}), "", "The tone curve of 8-bit colour."},
       {"exposure", number({-64, 64}), "", "Brightens 8-bit colour, in stops."},
       {"shadows", flag(), "", "Shadow maps in `raster`."},
       {"two_sided", flag(), "", "Shows the backs of one-sided materials."},
       {"point_size", number({0, 256, true, true}), "", "In pixels."},
       {"line_width", number({0, 256, true, true}), "", "In pixels."},
       {"time", number({0, 1e9}), "", "The moment to show, or the start of a sequence, in seconds."},
       {"frames", integer(1, 1e6), "", "How many a sequence has."},
       {"fps", number({0, 1e6, true, true}), "", "A sequence's frames per second."},
       {"turntable", flag(), "", "Whether a sequence goes once around the scene."}}};
}

Table camera() {
  return {"camera",
          "`--camera NAME` picks one of several.",
          Keys{{"name", text(), R"("camera")", "For `--camera`."},
               {"eye", vector(), kRequired, "Where it is."},
               {"target", vector(), "[0, 0, 0]", "What it looks at."},
               {"up", vector(), "[0, 1, 0]", "Which way is up."},
               {"fov_y", number({0, 180, true, true}), "40", "The vertical field of view."},
               {"ortho_height", number(kPositive), "", "Makes the view orthographic, and this high."},
               {"intrinsics", numbers(4), "", "OpenCV's fx, fy, cx and cy, in pixels."},
               {"aperture", number(kNotNegative), "0", "The lens's diameter, for depth of field in `path`."},
               {"f_stop", number(kPositive), "", "The same as on a full-frame camera with this `fov_y`."},
               {"focus_distance", number(kPositive), "",
                "The depth that is sharp: by default that of a given `target`, or else that at the picture's "
                "centre."}} +
              keyframes("camera_keyframe"),
          {{"fov_y", "ortho_height", "intrinsics"}, {"aperture", "f_stop"}}};
}

Table environment() {
  return {
      "environment",
      "It needs a `path`, a `color` or a `preset`.",
      {{"path", path(), "", "An equirectangular `.hdr` or `.exr`."},
       {"color", color(kNotNegative), "", "The same radiance from all directions."},
       {"preset", word({"studio", "sky"}), "", "Soft boxes under a dim dome, or a clear sky with its sun."},
       {"intensity", number(kNotNegative), "1", "Multiplies its light."},
       {"rotate", number(), "0", "Degrees about Y, to the nearest texel."},
       {"sun_elevation", number({0, 90}), "40", "Of the sky's sun, above the horizon."},
       {"sun_azimuth", number(), "-40", "Of the sky's sun, from +Z towards +X."},
       {"haze", number(kShare), "0.1", "Whitens the sky, and dims its sun."},
       {"ground", color(kShare), "0.3", "The albedo below the sky's horizon."}},
      {{"path", "color", "preset"}}};
}

Table light() {
  const Names aimed = {"sun", "spot", "rectangle", "disc"};
  return {"light",
          "A sun of intensity pi makes a white matte surface read 1 when head-on. So does a point or a spot "
          "at distance 1. A rectangle or a disc is a black, one-sided surface of that radiance, so a larger "
          "one gives more light.",
          Keys{{"type", word({"sun", "point", "spot", "rectangle", "disc"}), kRequired, "The kind of light."},
               {"name", text(), "", "By default, its type."},
               {"color", color(kNotNegative), "1", "Of its light."},
               {"intensity", number(kNotNegative), "1", "Multiplies `color`."},
               {"position", vector(), kRequired, "Where it is.", {"point", "spot", "rectangle", "disc"}},
               {"position", vector(), "", "Only aims it, together with `target`.", {"sun"}},
               {"direction", vector(), "[0, -1, 0]", "Where the light travels.", aimed},
               {"target", vector(), "", "A point to aim at.", aimed},
               {"angular_diameter",
                number({0, 180, false, true}),
                "0",
                "Softens its shadows. The real sun's is 0.53.",
                {"sun"}},
               {"radius",
                number(kNotNegative),
                "0",
                "Makes it a sphere, with soft shadows and as much light.",
                {"point", "spot"}},
               {"range",
                number(kPositive),
                "",
                "The distance at which the light has faded out.",
                {"point", "spot"}},
               {"inner_angle", number({0, 90}), "0", "From the axis to where the fade starts.", {"spot"}},
               {"outer_angle", number({0, 90, true}), "45", "From the axis to where it ends.", {"spot"}},
               {"size", factors(2, kPositive), kRequired, "Width and height.", {"rectangle"}},
               {"up",
                vector(),
                "[0, 1, 0]",
                "Where its height points. Facing straight down, its width lies along X.",
                {"rectangle"}},
               {"radius",
                number(kPositive),
                kRequired,
                "It has 64 corners, and the area of its circle.",
                {"disc"}},
               grid_key()} +
              keyframes("light_keyframe"),
          {{"direction", "target"}}};
}

Table material() {
  const Type share = number(kShare);
  return {
      "material",
      "glTF's layered material. Textures of `color` and `alpha` are placed alike, and so are those of "
      "`metallic` and `roughness`.",
      {{"color", or_texture(color(kShare)), "0.8", "Of the surface."},
       {"metallic", or_texture(share), "0", "1 is a metal."},
       {"roughness", or_texture(share), "0.5", "0 is polished."},
       {"specular", share, "1", "The strength of a non-metal's reflection. 0 is perfectly matte."},
       {"ior", number({1, 1000}), "1.5", "The index of refraction."},
       {"normal", table("texture"), "", "A normal map, with green up."},
       {"normal_strength", number(), "1", "Scales its slopes."},
       {"emission", or_texture(color(kNotNegative)), "0", "The radiance that it gives off."},
       {"emission_strength", number(kNotNegative), "1", "Multiplies `emission`."},
       {"alpha", or_texture(share), "1",
        "How much of a pixel it covers. A texture gives its alpha, or else its grey."},
       {"transmission", share, "0", "1 is glass."},
       {"thin", flag(), "false", "Glass is then a pane or a bubble, and bends no light."},
       {"absorption_color", color(kShare), "1",
        "What is left of white light after `absorption_distance` inside solid glass."},
       {"absorption_distance", number(kPositive), "1", "See `absorption_color`."},
       {"dispersion", number({0, 39}), "0", "20 over the Abbe number: 0.36 for diamond. Only in `path`."},
       {"translucency", share, "0", "The share of diffuse light that comes out at the back, as in a leaf."},
       {"translucency_color", color(kShare), "1", "Of that light."},
       {"clearcoat", share, "0", "A layer of varnish."},
       {"clearcoat_roughness", share, "0", "Of the varnish."},
       {"sheen", color(kShare), "0", "The colour of cloth's fibres."},
       {"sheen_roughness", share, "0.4", "Of the fibres."},
       {"anisotropy", share, "0", "Stretches reflections along the U direction, as on brushed metal."},
       {"anisotropy_rotation", number(), "0", "Turns that direction."},
       {"iridescence", share, "0", "A thin film, like oil on water."},
       {"iridescence_thickness", number(kNotNegative), "400", "Of the film, in nanometres."},
       {"iridescence_ior", number({1, 1000}), "1.3", "Of the film."},
       {"unlit", flag(), "false", "Shows `color` as it is."},
       {"two_sided", flag(), "true",
        "Otherwise the camera does not see its back, and only its front glows."}},
      {},
      {{"absorption_distance", "absorption_color"}}};
}

Table texture() {
  const Type pair = list("a list of 2 colours", color(kShare), 2, 2);
  return {"texture",
          "It needs an `image`, a `checker` or a `noise`, and follows the surface's UVs.",
          {{"image", path(), "", "A PNG, JPEG, WebP, TGA, BMP, HDR or EXR file."},
           {"checker", pair, "", "Two by two squares."},
           {"noise", pair, "", "Clouds that join at their edges."},
           {"octaves", integer(1, 7), "5", "Layers of ever finer noise."},
           {"seed", integer(0, kMostWhole), "0", "Chooses the noise."},
           {"repeat", factors(2), "1", "How often it fits along U and V."},
           {"offset", numbers(2), "[0, 0]", "Shifts it, by shares of its size."},
           {"wrap", word({"repeat", "clamp", "mirror"}), R"("repeat")", "What lies beyond its edges."}},
          {{"image", "checker", "noise"}},
          {{"octaves", "noise"}, {"seed", "noise"}}};
}

Table shape() {
  const Names round = {"sphere", "disc", "cylinder", "cone", "torus"}, inline_mesh = {"triangles"};
  const Type vectors = list("a list of [x, y, z]", vector(), 1);
  return {
      "shape", "It is centred on the origin, with its axis along Y. A plane or a disc faces up.",
      Keys{{"type", word({"sphere", "box", "plane", "disc", "cylinder", "cone", "torus", "triangles"}),
            kRequired, "The kind of shape."},
           {"name", text(), "", "By default, its type."},
           {"material", material_choice(), "", "By default, one with no keys."},
           {"size", factors(3, kPositive), "1", "Along X, Y and Z.", {"box"}},
           {"size", factors(2, kPositive), "1", "Along X and Z.", {"plane"}},
           {"radius", number(kPositive), "0.5", "A torus's runs to the middle of its tube.", round},
           {"height", number(kPositive), "1", "From end to end.", {"cylinder", "cone"}},
           {"tube_radius", number(kPositive), "0.15", "Half its thickness.", {"torus"}},
           {"segments", integer(3, 2048), "128", "Around its axis.", round},
           {"positions", vectors, kRequired, "Of the vertices.", inline_mesh},
           {"faces",
            list("a list of lists", list("a list of 3 or more whole numbers", integer(0, kMostWhole), 3)), "",
            "Polygons of vertices, counted from 0 and anticlockwise from the front. By default, every three "
            "make a triangle.",
            inline_mesh},
           {"normals", vectors, "", "One for each vertex. Without them it is flat shaded.", inline_mesh},
           {"uvs", list("a list of [u, v]", numbers(2), 1), "",
            "One for each vertex. [0, 0] is a picture's top left.", inline_mesh},
           {"colors", list("a list of colours", color(kShare), 1), "",
            "One for each vertex. They multiply the material's.", inline_mesh}} +
          placement()};
}

Table model() {
  return {
      "model",
      "It brings its own lights and cameras, which follow those of the scene file. `scale` moves them, "
      "but changes no intensity, range or projection.",
      Keys{{"path", path(), kRequired,
            "A model, or a scene file without its environment and settings. Uses of one file share their "
            "triangles."},
           {"material", material_choice(), "",
            "A name replaces all its materials and vertex colours. A table changes only the keys that it "
            "gives, and a "
            "number multiplies the model's own texture."},
           {"materials", named("a table of materials' names or tables", material_choice()), "",
            "In place of `material`, for the model's materials of these names."},
           {"variant", text(), "", "One of its material variants."},
           {"animation", either("text in quotes, or a whole number", {text(), integer(1, kMostWhole)}), "",
            "The clip to play: a name, a number from 1, or `all`. By default the first, once a time is "
            "asked for."},
           {"loop", flag(), "false", "Whether that clip starts again when it ends."}} +
          placement()};
}

Table grid() {
  return {
      "grid",
      "The copies are centred on where the one would be.",
      {{"count", numbers(3, integer(1, 1 << 24)), kRequired, "Along X, Y and Z."},
       {"spacing", factors(3), "1", "From one copy to the next."},
       {"jitter", factors(3, kNotNegative), "0", "Moves each by up to this much either way."},
       {"random_rotate", numbers(3, number(kNotNegative)), "[0, 0, 0]",
        "Turns each by up to this much either way, about its own X, Y and Z."},
       {"random_scale", numbers(2, number(kPositive)), "[1, 1]", "Scales each by a factor between these."},
       {"seed", integer(0, kMostWhole), "0", "Chooses the random values."}}};
}

Table keyframe(std::string_view name, std::string_view help, const Keys& values) {
  return {name, help, Keys{{"time", number(kNotNegative), kRequired, "In seconds."}} + values};
}

}  // namespace

const std::vector<Table>& all_tables() {
  static const std::vector<Table> tables = {
      file(),
      render(),
      camera(),
      environment(),
      light(),
      material(),
      texture(),
      shape(),
      model(),
      {"group", "Its members are written as in `[[group.shape]]`, and placed within it.",
       members() + placement()},
      grid(),
      keyframe(
          "keyframe",
          "Of a shape, a model or a group. Angles are interpolated as numbers, so 0 to 720 is two turns.",
          {{"scale", factors(3), "", "At that time."},
           {"rotate", vector(), "", "Likewise."},
           {"translate", vector(), "", "Likewise."}}),
      keyframe("camera_keyframe", "Of a camera.",
               {{"eye", vector(), "", "At that time."}, {"target", vector(), "", "Likewise."}}),
      keyframe("light_keyframe", "Of a light.",
               {{"position", vector(), "", "At that time."},
                {"target", vector(), "", "Likewise, if the light has one."}})};
  return tables;
}

const Table& table_named(std::string_view name) {
  return *std::ranges::find(all_tables(), name, &Table::name);
}

bool Key::suits(std::string_view table_type) const {
  return only_for.empty() || table_type.empty() || std::ranges::count(only_for, table_type) > 0;
}

const Key* Table::find(std::string_view key, std::string_view table_type) const {
  const auto found =
      std::ranges::find_if(keys, [&](const Key& one) { return one.name == key && one.suits(table_type); });
  return found == keys.end() ? nullptr : &*found;
}

std::string Range::in_words() const {
  if (std::isinf(low)) return "";
  if (low == high) return fmt::format("{}", low);
  std::string start = fmt::format("{} {}", excludes_low ? "above" : "at least", low);
  if (std::isinf(high)) return start;
  if (!excludes_low && !excludes_high) return fmt::format("from {} to {}", low, high);
  return fmt::format("{} and {} {}", start, excludes_high ? "below" : "at most", high);
}

}  // namespace twinlight::scene_file
