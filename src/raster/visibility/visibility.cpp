#include "raster/visibility/visibility.h"

namespace twinlight {

Visibility::Visibility(Device& device, const DeviceScene& scene)
    : device_(device), scene_(scene), clusters_(device, scene), strokes_(device, scene) {
  const Scene& source = scene.source();
  for (int kind = 0; kind < kSolidities; ++kind) {
    Share& share = shares_[kind];

    for (u32 object = 0; object < source.objects.size(); ++object) {
      const u32 mesh = source.objects[object].mesh;
      if (const Clusters::Group group = clusters_.group(mesh, Solidity(kind)); group.count > 0) {
        share.groups.emplace_back(object, group);
        share.cluster_count += group.count;
      }
    }
  }
}

Canvas Visibility::make_canvas(std::span<const Viewpoint> viewpoints, int width, int height) {
  if (std::exchange(its_materials_, scene_.view().materials) != scene_.view().materials || !scheduler_)
    scheduler_.emplace(device_, scene_.view(), clusters_.view());
  Key* keys = keys_.reserve(device_, Canvas::keys_per_sheet(width, height) * viewpoints.size());
  return Canvas::of(keys, viewpoints_.assign(device_, viewpoints), int(viewpoints.size()), width, height);
}

RunList Visibility::runs_of(Solidity solidity, int sheet_count) {
  Share& share = shares_[int(solidity)];
  if (share.cluster_count == 0) return {};
  const u64 clusters = share.cluster_count * sheet_count;

  const u32 length = Scheduler::run_length(clusters);
  Buffer<ClusterRun>& runs = share.runs[length];
  if (runs.empty()) {
    std::vector<ClusterRun> list;
    for (const auto& [object, group] : share.groups)
      for (u32 done = 0; done < group.count; done += length)
        list.push_back(
            {object, group.first + done, group.first + min_of(done + length, group.count), group.index});
    runs = Buffer<ClusterRun>(device_, list);
  }
  if (Scheduler::kCoarseRunsWanted == 0)
    return {runs.data(), u32(runs.size()), nullptr, 0, share.cluster_count};

  const u64 coarse_length = std::bit_floor(divide_up<u64>(clusters, Scheduler::kCoarseRunsWanted));
  Buffer<CoarseRun>& coarse_runs = share.coarse_runs[coarse_length];
  if (coarse_runs.empty()) {
    std::vector<CoarseRun> list;
    for (const auto& [object, group] : share.groups) {
      const u32 stride = u32(divide_up<u64>(group.count, coarse_length));
      for (u32 i = 0; i < stride; ++i)
        list.push_back({object, group.first + i, group.first + group.count, stride, group.index});
    }
    coarse_runs = Buffer<CoarseRun>(device_, list);
  }
  return {runs.data(), u32(runs.size()), coarse_runs.data(), u32(coarse_runs.size()), share.cluster_count};
}

void Visibility::draw_solid(const Canvas& canvas, const DrawStyle& style) {
  scheduler_->draw({canvas,
                    style.two_sided,
                    runs_of(Solidity::opaque, canvas.sheet_count),
                    runs_of(Solidity::masked, canvas.sheet_count),
                    {},
                    style.queue_limit});
  strokes_.draw(Solidity::opaque, canvas, style.strokes);
  strokes_.draw(Solidity::masked, canvas, style.strokes);
}

bool Visibility::has_see_through() const {
  return shares_[int(Solidity::see_through)].cluster_count > 0 || strokes_.has(Solidity::see_through);
}

void Visibility::draw_see_through(const Canvas& canvas, const DrawStyle& style, const FragmentTest& test) {
  if (const RunList runs = runs_of(Solidity::see_through, canvas.sheet_count); runs.run_count > 0)
    scheduler_->draw({canvas, style.two_sided, std::nullopt, runs, test, style.queue_limit});
  strokes_.draw(Solidity::see_through, canvas, style.strokes, test);
}

}  // namespace twinlight
