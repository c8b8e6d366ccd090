#include "dataset/recipe/file_names.h"

#include <fmt/core.h>

#include "render/options.h"

namespace twinlight::dataset {
namespace {

struct SplitView {
  const char* split;
  u32 number;  // within it
};

// A tenth each is held out for validation and testing, evenly among the others.
SplitView split_of(u32 view, u32 count) {
  const u64 held_out = u64(2) * max_of(count / 10, 1u);
  const auto held_out_before = [&](u64 end) { return u32((end * held_out + count / 2) / count); };
  const u32 before = held_out_before(view);
  if (held_out_before(view + 1) == before) return {"train", view - before};
  return {before % 2 == 0 ? "val" : "test", before / 2};
}

}  // namespace

// nerfstudio sorts its frames by name, so all numbers have equally many digits.
std::string picture_name(const Recipe& recipe, u32 view, const PassFile& file) {
  const bool is_color = file.pass == Pass::display || file.pass == Pass::color;
  if (recipe.layout == Layout::nerfstudio)
    return fmt::format("{}/frame_{:05}{}", is_color ? "images" : name_of(file.pass), view, file.ending);
  const std::string tail = (is_color ? "" : "_" + std::string(name_of(file.pass))) + file.ending;
  if (recipe.is_trellis()) return fmt::format("{:03}{}", view, tail);
  const auto [split, number] = split_of(view, recipe.view_count);
  return fmt::format("{}/r_{}{}", split, number, tail);
}

std::vector<std::string> transforms_names(Layout layout) {
  if (layout == Layout::nerf) return {"transforms_val.json", "transforms_test.json", "transforms_train.json"};
  return {"transforms.json"};
}

std::string transforms_name(const Recipe& recipe, u32 view) {
  if (recipe.layout != Layout::nerf) return last_file_of(recipe.layout);
  return fmt::format("transforms_{}.json", split_of(view, recipe.view_count).split);
}

std::optional<DVec2> depth_range_of(const Recipe& recipe, const DatasetView& view, const PassFile& file) {
  if (!recipe.is_trellis() || file.pass != Pass::depth || file.ending != ".png") return std::nullopt;
  // The depth of the origin, which is the radius for a camera that looks at it.
  const double middle = glm::dot(view.to_world[2], view.to_world[3]);
  return DVec2(middle - kCubeRadius, middle + kCubeRadius);
}

}  // namespace twinlight::dataset
