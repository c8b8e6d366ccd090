#include "render/camera_file.h"

#include "render/camera_json.h"

namespace twinlight {
namespace {

using namespace camera_json;

Projection read_projection(const Json& file) {
  if (file.contains("ortho_height")) return Orthographic{positive(file, "ortho_height")};
  const Json& lens = member(file, "intrinsics");
  return Intrinsics{positive(lens, "fx"), positive(lens, "fy"), number(lens, "cx"), number(lens, "cy")};
}

Lens read_lens(const Json& file) {
  if (!file.contains("aperture") || number(file, "aperture") == 0) return {};
  return {positive(file, "aperture"), positive(file, "focus_distance")};
}

}  // namespace

std::string camera_file_text(const SizedCamera& view) {
  Json file = {{"width", view.size.width}, {"height", view.size.height}};
  if (const auto* orthographic = std::get_if<Orthographic>(&view.camera.projection)) {
    file["ortho_height"] = orthographic->height;
  } else {
    const Intrinsics lens = intrinsics_of(view.camera.projection, view.size.width, view.size.height);
    file["intrinsics"] = {{"fx", lens.fx}, {"fy", lens.fy}, {"cx", lens.cx}, {"cy", lens.cy}};
    file["intrinsics_convention"] = "OpenCV: in pixels, whose centres lie on integers; x right, y down";
  }
  if (const auto [aperture, focus_distance] = view.camera.lens; aperture > 0 && focus_distance > 0) {
    file["aperture"] = aperture;
    file["focus_distance"] = focus_distance;
  }
  file["camera_to_world"] = rows_of(view.camera.to_world);
  file["camera_to_world_convention"] =
      "OpenGL: four rows; the camera has +X right and +Y up, and looks along -Z";
  return file.dump(2) + "\n";
}

SizedCamera read_camera_file(const std::filesystem::path& path) {
  return naming_file(path, [&]() -> SizedCamera {
    const Json file = parse(read_file(path));
    return {{.to_world = read_pose(file, "camera_to_world"),
             .projection = read_projection(file),
             .lens = read_lens(file)},
            {side(file, "width"), side(file, "height")}};
  });
}

}  // namespace twinlight
