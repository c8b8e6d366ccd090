#include "io/scene_file/placement.h"

#include <fmt/core.h>

#include "core/sampler.h"
#include "io/limits.h"
#include "scene/transform.h"

namespace twinlight::scene_file {
namespace {

size_t size_of(const Contents& contents) {
  return contents.objects.size() + contents.cameras.size() + contents.lights.size();
}

class Grid {
 public:
  explicit Grid(const Value& table)
      : counts_(table["count"].vector()),
        spacing_(table["spacing"].vector()),
        jitter_(table["jitter"].vector()),
        turn_(table["random_rotate"].vector()),
        scales_(table["random_scale"].pair()),
        seed_(table["seed"].integer()) {}

  double size() const { return counts_.x * counts_.y * counts_.z; }

  DMat4 shift_of(u32 copy) const {
    const glm::uvec3 counts(counts_);
    const DVec3 cell(copy % counts.x, copy / counts.x % counts.y, copy / counts.x / counts.y);
    return glm::translate(DMat4(1),
                          (cell - (counts_ - 1.0) / 2.0) * spacing_ + either_way(copy, 0) * jitter_);
  }

  DMat4 variation_of(u32 copy) const {
    return compose(DVec3(0), either_way(copy, 3) * turn_, DVec3(lerp(scales_.x, scales_.y, random(copy, 6))));
  }

 private:
  double random(u32 copy, u32 draw) const { return to_fraction(hash(hash(copy, hash(seed_, 1)), draw)); }
  DVec3 either_way(u32 copy, u32 draw) const {
    return DVec3(random(copy, draw), random(copy, draw + 1), random(copy, draw + 2)) * 2.0 - 1.0;
  }

  DVec3 counts_, spacing_, jitter_, turn_;
  DVec2 scales_;
  u32 seed_;
};

}  // namespace

Curve curve_of(const Value& table, std::string_view key) {
  const std::string interpolation = table["interpolation"].text();
  Curve curve = {interpolation == "step" ? Interpolation::step : Interpolation::linear};
  for (const Value& keyframe : table["keyframes"].items()) {
    if (!keyframe[key]) continue;
    const double time = keyframe["time"].number();
    if (!curve.is_empty() && time <= curve.times.back())
      keyframe["time"].fail(
          fmt::format("must be later than {}, that of the keyframe before", curve.times.back()));
    const DVec3 value = keyframe[key].vector();
    curve.times.push_back(time);
    curve.values.insert(curve.values.end(), {value.x, value.y, value.z});
  }
  if (curve.is_empty()) return Curve::constant(table[key].vector());
  return interpolation == "smooth" ? smoothed(curve) : curve;
}

u32 add_motion(Motion motion, Rig& rig) {
  motion.node = u32(rig.nodes.size());
  rig.nodes.emplace_back();
  return rig.motions.emplace_back(std::move(motion)).node;
}

Place place_of(const Value& table, Rig& rig) {
  if (!table["keyframes"])
    return {kNone, compose(table["translate"].vector(), table["rotate"].vector(), table["scale"].vector())};
  return {add_motion({0, curve_of(table, "translate"), curve_of(table, "rotate"), curve_of(table, "scale")},
                     rig)};
}

void add_copies(const Value& table, const Place& place, const Contents& part, Contents& whole, Rig& rig) {
  const std::optional<Grid> grid = table["grid"] ? std::optional(Grid(table["grid"])) : std::nullopt;
  const double copies = grid ? grid->size() : 1;
  if (double(size_of(whole)) + copies * double(max_of<size_t>(size_of(part), 1)) > kMostThings)
    (grid ? table["grid"] : table)
        .fail(fmt::format("makes more than {} objects, lights and cameras", kMostThings));
  if (!grid) return add_at(place, part, whole, rig.nodes);
  for (u32 copy = 0; copy < copies; ++copy) {
    Place own = {place.node, place.transform * grid->variation_of(copy)};
    if (place.node == kNone) {
      own.transform = grid->shift_of(copy) * own.transform;
    } else {
      own.node = u32(rig.nodes.size());
      rig.nodes.push_back({kNone, grid->shift_of(copy), place.node});
    }
    add_at(own, part, whole, rig.nodes);
  }
}

DVec3 up_of(const Value& table) {
  const DVec3 up = table["up"] ? table["up"].vector() : DVec3(0, 1, 0);
  if (up == DVec3(0)) table["up"].fail("must not be zero");
  return up;
}

}  // namespace twinlight::scene_file
