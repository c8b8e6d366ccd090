#include "contest.h"

#include <fmt/core.h>

#include "measure.h"
#include "peer.h"
#include "post/compare.h"
#include "scene/inspect.h"

namespace twinlight::bench {
namespace {

// Of the pixels that either side covers, the share in which both see the same triangle.
double share_of_equal_ids(Renderer& renderer, const Workload& workload, const std::vector<u32>& theirs) {
  const Scene& scene = *workload.scene;
  std::vector<u32> triangles_before = {0, 0};  // by the id pass's numbers, which start at 1
  for (const Object& object : scene.objects) {
    u32 count = triangles_before.back();
    for (const Primitive& primitive : scene.meshes[object.mesh].primitives) count += primitive.element_count;
    triangles_before.push_back(count);
  }

  FrameRequest request = workload.request;
  request.passes = {Pass::id, Pass::triangle};
  renderer.render(Views{workload.path(1).front()}, request);
  const auto objects = renderer.download(Pass::id).values<u32>();
  const auto triangles = renderer.download(Pass::triangle).values<u32>();
  double covered = 0, equal = 0;
  for (size_t i = 0; i < theirs.size(); ++i) {
    const u32 ours = triangles_before[objects[i]] + triangles[i];
    if (ours || theirs[i]) {
      ++covered;
      equal += ours == theirs[i];
    }
  }
  return equal / covered;
}

Cells visibility_contest(const Bench& bench, const Workload& workload, double our_ms) {
  if (!bench.peer) return {};
  // Beyond this, OpenGL takes about a second for each frame.
  const u64 most_triangles = bench.is_gpu() ? 500'000'000 : 10'000'000;
  if (count_elements(*workload.scene, Topology::triangles) * workload.path(0).size() > most_triangles)
    return {{"OpenGL", ""}, {"Speed-up", ""}, {"Same triangle", ""}};

  const PeerFrame frame = bench.peer->draw_ids(workload, bench.options.frames);
  return {{"OpenGL", figure(1000 * frame.milliseconds)},
          {"Speed-up", speedup(our_ms, frame.milliseconds)},
          {"Same triangle",
           fmt::format("{:.2f}%", 100 * share_of_equal_ids(bench.renderer, workload, frame.pixels))}};
}

Cells shaded_contest(const Bench& bench, const Workload& workload, double our_ms) {
  if (!bench.peer) return {};
  const ShadedPeerFrames frames = bench.peer->draw_shaded(workload, bench.options.frames);
  bench.renderer.render(workload.path(1), workload.request);
  const Pixels ours = bench.renderer.download(Pass::display);

  const auto cells_of = [&](const std::string& title, const PeerFrame& frame) -> Cells {
    Pixels theirs = ours;
    theirs.data = frame.pixels.data();
    save_picture(bench, workload.name + " " + title, theirs);
    return {{title, figure(frame.milliseconds)},
            {"Speed-up", speedup(our_ms, frame.milliseconds)},
            {"PSNR, dB", figure(compare(ours.values<u8>(), theirs.values<u8>()).psnr())}};
  };
  return cells_of("OpenGL trilinear", frames.trilinear) + cells_of("OpenGL 16x", frames.anisotropic);
}

}  // namespace

Cells visibility_row(const Bench& bench, const Workload& workload, std::optional<Marks> marks) {
  const double ms = time_stages(bench, workload).of("visibility");
  Cells cells = {{"Work", workload.name}, {"twinlight", figure(1000 * ms)}};
  if (marks)
    cells = cells + Cells{{"Target", figure(marks->target_us)},
                          {"CuRast", figure(marks->curast_us)},
                          {"Speed-up", speedup(1000 * ms, marks->curast_us)}};
  return cells + visibility_contest(bench, workload, ms);
}

Cells shaded_row(const Bench& bench, const Workload& workload) {
  const double ms = frame_ms(bench, workload);
  const Cells stages = {{"Stages", time_stages(bench, workload).text()}};
  return Cells{{"Work", workload.name}, {"twinlight", figure(ms)}} + shaded_contest(bench, workload, ms) +
         stages;
}

}  // namespace twinlight::bench
