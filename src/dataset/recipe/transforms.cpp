#include "dataset/recipe/transforms.h"

#include <numbers>

#include "dataset/recipe/file_names.h"
#include "render/camera_json.h"
#include "render/options.h"

namespace twinlight::dataset {
namespace {

using namespace camera_json;

// Pixel centres lie half a pixel further on than in OpenCV.
constexpr double kToCorner = 0.5;

double focal_length(const Json& frame, const char* key, int pixels) {
  const double angle = positive(frame, key);
  if (angle >= std::numbers::pi) throw FileError(fmt::format("'{}' must be in radians, and below pi", key));
  return pixels / (2 * std::tan(angle / 2));
}

void check_is_pinhole(const Json& frame) {
  for (const char* key : {"k1", "k2", "k3", "k4", "p1", "p2"})
    if (frame.contains(key) && number(frame, key) != 0)
      throw FileError(fmt::format("'{}' is not 0, but distortion cannot be rendered", key));
  const Json model = frame.value("camera_model", Json("PINHOLE"));
  if (model != "PINHOLE" && model != "SIMPLE_PINHOLE" && model != "OPENCV")
    throw FileError("'camera_model' must be PINHOLE, SIMPLE_PINHOLE or OPENCV");
}

Intrinsics read_lens(const Json& frame, Size size) {
  check_is_pinhole(frame);
  if (!frame.contains("fl_x")) {
    const double fx = focal_length(frame, "camera_angle_x", size.width);
    return {fx, frame.contains("camera_angle_y") ? focal_length(frame, "camera_angle_y", size.height) : fx,
            (size.width - 1) / 2.0, (size.height - 1) / 2.0};
  }
  const DVec2 own(side(frame, "w"), side(frame, "h")), zoom = DVec2(size.width, size.height) / own;
  const auto number_or = [&](const char* key, double otherwise) {
    return frame.contains(key) ? number(frame, key) : otherwise;
  };
  return {positive(frame, "fl_x") * zoom.x,
          positive(frame, frame.contains("fl_y") ? "fl_y" : "fl_x") * zoom.y,
          number_or("cx", own.x / 2) * zoom.x - kToCorner, number_or("cy", own.y / 2) * zoom.y - kToCorner};
}

// A matrix with few decimals is not quite a rotation, and what is written must be what was rendered.
DMat4 squared_up(const DMat4& pose) {
  DMat4 rigid = look_at(pose[2], DVec3(0), pose[1]);
  rigid[3] = pose[3];
  return rigid;
}

double angle_across(const Intrinsics& lens, Size size) { return 2 * std::atan(size.width / (2 * lens.fx)); }

void add_lens(const Intrinsics& lens, const Recipe& recipe, Json& object) {
  const Size size = recipe.size();
  if (recipe.layout != Layout::nerfstudio) {
    object["camera_angle_x"] = angle_across(lens, size);
    return;
  }
  object.update({{"fl_x", lens.fx},
                 {"fl_y", lens.fy},
                 {"cx", lens.cx + kToCorner},
                 {"cy", lens.cy + kToCorner},
                 {"w", size.width},
                 {"h", size.height}});
}

Json frame_of(const Recipe& recipe, const DatasetView& view, u32 index, bool has_own_lens) {
  std::string picture = picture_name(recipe, index, recipe.passes.front());
  if (recipe.layout == Layout::nerf) picture = "./" + picture.substr(0, picture.rfind('.'));
  Json frame = {{"file_path", picture}};
  if (has_own_lens) add_lens(view.lens, recipe, frame);
  frame["transform_matrix"] = rows_of(view.to_world);
  for (const PassFile& file : recipe.passes) {
    if (file.pass == Pass::display || file.pass == Pass::color) continue;
    frame[std::string(name_of(file.pass)) + "_file_path"] = picture_name(recipe, index, file);
    if (const auto range = depth_range_of(recipe, view, file))
      frame["depth"] = {{"min", range->x}, {"max", range->y}};
  }
  return frame;
}

}  // namespace

GivenViews read_transforms(const std::filesystem::path& path, std::optional<Size> wanted, Size otherwise) {
  return naming_file(path, [&] {
    Json shared = parse(read_file(path));
    const Json frames = member(shared, "frames");
    if (!frames.is_array() || frames.empty() || frames.size() > kMaxViews)
      throw FileError(fmt::format("'frames' must list from 1 to {} cameras", kMaxViews));
    shared.erase("frames");
    GivenViews given = {{}, wanted.value_or(otherwise)};
    for (const Json& own : frames)
      naming_file(fmt::format("frames[{}]", given.views.size()), [&] {
        const DMat4 pose = read_pose(own, "transform_matrix");
        Json frame = shared;
        frame.update(own);
        if (!wanted && frame.contains("w")) {
          const Size size = {side(frame, "w"), side(frame, "h")};
          if (!given.views.empty() && size != given.size)
            throw FileError("its size differs from the first; give one --size");
          given.size = size;
        }
        given.views.push_back({squared_up(pose), read_lens(frame, given.size)});
      });
    return given;
  });
}

std::vector<TextFile> transforms_files(const Recipe& recipe, std::span<const DatasetView> views,
                                       const Staging& staging) {
  const double half = staging.side / 2;
  Json head = {{"aabb", {{-half, -half, -half}, {half, half, half}}},
               {"scale", staging.scale},
               {"offset", {staging.offset.x, staging.offset.y, staging.offset.z}}};
  if (!staging.environment_name.empty()) head["environment"] = staging.environment_name;
  const Intrinsics& first = views.front().lens;
  const auto differs = [&](const DatasetView& view) {
    return DVec4(view.lens.fx, view.lens.fy, view.lens.cx, view.lens.cy) !=
           DVec4(first.fx, first.fy, first.cx, first.cy);
  };
  const bool have_own_lenses =
      recipe.is_trellis() || (recipe.layout == Layout::nerfstudio && std::ranges::any_of(views, differs));
  if (recipe.layout == Layout::nerfstudio) head["camera_model"] = "OPENCV";
  if (!have_own_lenses) add_lens(first, recipe, head);

  std::vector<TextFile> files;
  for (const std::string& name : transforms_names(recipe.layout)) {
    Json file = head;
    for (u32 view = 0; view < views.size(); ++view)
      if (transforms_name(recipe, view) == name)
        file["frames"].push_back(frame_of(recipe, views[view], view, have_own_lenses));
    files.push_back({name, file.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"});
  }
  return files;
}

}  // namespace twinlight::dataset
