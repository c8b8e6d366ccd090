// Times the tree's build and traversal on Sponza and the dragon, and checks a sample of hits by brute force.
//
//   TWINLIGHT_DATA=FOLDER bench_rays_BACKEND [WIDTHxHEIGHT [RUNS]]
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "bvh/trace_rays.h"
#include "io/load_scene.h"
#include "ray_sets.h"
#include "trace/scene_tree.h"

namespace twinlight::bench {
namespace {

constexpr u32 kCheckedRays = Device::kIsGpu ? 8192 : 256;

struct Workload {
  const char* file;
  DVec3 eye, target;
  double fov_y_degrees;
};

constexpr Workload kWorkloads[] = {{"sponza.glb", {-9, 2, -0.3}, {10, 4.5, -0.3}, 60},
                                   {"dragon.glb", {-0.006, 0.15, 0.2}, {-0.006, 0.122, 0}, 45}};

struct Pack {
  TriangleList input;
  PackedTriangle* packed;

  TL_INLINE void operator()(u32 i) const {
    packed[i] = PackedTriangle::from(input.triangles[i], input.labels[i]);
  }
};

struct BruteForce {
  const PackedTriangle* triangles;
  u32 triangle_count;
  const Ray* rays;
  u32 stride;
  Hit* hits;

  TL_INLINE void operator()(u32 sample) const {
    const Ray ray = rays[size_t(sample) * stride];
    const TriangleTest test(ray, safe_inverse(ray.direction));
    Hit hit = {ray.t_max, 0, 0, kNone};
    for (u32 i = 0; i < triangle_count; ++i) test.improve(triangles[i], hit, [](Hit, bool) { return true; });
    hits[sample] = hit;
  }
};

// The same on every device.
u32 checksum(const WideTree& tree) {
  u32 sum = 0;
  for (const WideNode& node : tree.nodes.download())
    for (const u32 word : std::bit_cast<std::array<u32, sizeof(WideNode) / 4>>(node)) sum = hash(sum, word);
  return sum;
}

class Bench {
 public:
  explicit Bench(int runs) : runs_(runs) {}

  /// Prints a row for each kind of tree, and returns the number of wrong hits.
  u32 run(const Workload& workload, const std::filesystem::path& folder, u32 width, u32 height);

 private:
  template <class Work>
  double median_ms(Work work) {
    std::vector<double> times;
    work();
    for (int run = 0; run < runs_; ++run) {
      const auto start = device_.now();
      work();
      times.push_back(Device::milliseconds_between(start, device_.now()));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

  // Prints the speed, counts wrong hits, and returns all hits.
  template <Query kQuery>
  std::vector<Hit> measure(TriangleList input, TreeView tree, const std::vector<Ray>& rays,
                           bool are_coherent) {
    const auto count = u32(rays.size());
    Workspace work(device_);
    const Buffer<Hit> hits(device_, count), expected(device_, min_of(kCheckedRays, count));
    const RayJob<kQuery> job = {tree, work.copy_of(rays), {hits.data()}};
    const u32* device_count = work.copy_of(std::vector{count});
    const double ms = median_ms([&] {
      are_coherent ? trace_coherent(device_, job, count) : trace_incoherent(device_, job, device_count);
    });
    std::printf(" %9.2f", count / ms / 1e3);

    const u32 stride = count / u32(expected.size());
    auto* packed = work.array<PackedTriangle>(input.count);
    device_.for_each(input.count, Pack{input, packed});
    device_.for_each(u32(expected.size()),
                     BruteForce{packed, input.count, job.rays, stride, expected.data()});
    const std::vector<Hit> found = hits.download(), right = expected.download();
    for (size_t i = 0; i < right.size(); ++i) {
      const Hit a = found[i * stride], b = right[i];
      wrong_ += kQuery == Query::any ? (a.id == kNone) != (b.id == kNone) : a.id != b.id || a.t != b.t;
    }
    return found;
  }

  Device device_{0, 0};
  int runs_;
  u32 wrong_ = 0;
};

u32 Bench::run(const Workload& workload, const std::filesystem::path& folder, u32 width, u32 height) {
  const Warn warn = [](const std::string& message) { std::fprintf(stderr, "%s\n", message.c_str()); };
  const DeviceScene scene(device_, std::make_shared<Scene>(load_scene(folder / workload.file, warn)));
  Workspace work(device_);
  const TriangleList input = flatten(device_, work, scene);
  std::vector<Triangle> triangles(input.count);  // both scenes are all triangles, so places are ids
  device_.copy(triangles.data(), input.triangles, input.count);
  const Camera camera = {"", look_at(workload.eye, workload.target), Perspective{workload.fov_y_degrees}};
  const auto primary = primary_rays(View::of(camera, scene.origin(), int(width), int(height)), width, height);

  wrong_ = 0;
  for (const auto& [name, options] : {std::pair{"fast", kFastBuild}, {"best", kBestBuild}}) {
    WideTree tree;
    const BuildOptions chosen = options;
    const double build_ms = median_ms([&] { tree = build_tree(device_, input, chosen); });
    std::printf("%-11s %-5s %9.2f", workload.file, name, build_ms);
    const std::vector<Hit> hits = measure<Query::closest>(input, tree.view(), primary, true);
    const SecondaryRays secondary = secondary_rays(primary, hits, triangles, scene.bounds());
    measure<Query::closest>(input, tree.view(), secondary.diffuse, false);
    measure<Query::any>(input, tree.view(), secondary.shadow, false);
    std::printf(" %12zu %6u %08x\n", secondary.diffuse.size(), wrong_, checksum(tree));
  }
  return wrong_;
}

}  // namespace
}  // namespace twinlight::bench

int main(int argc, char** argv) try {
  int width = 0, height = 0, runs = 0;
  char times = 0;
  std::istringstream(argc > 1 ? argv[1] : "3840x2160") >> width >> times >> height;
  std::istringstream(argc > 2 ? argv[2] : "15") >> runs;
  const char* data = std::getenv("TWINLIGHT_DATA");
  if (!data || runs < 1 || times != 'x' || width < 64 || height < 64 || width % 8 || height % 4) {
    std::fprintf(
        stderr,
        "usage: TWINLIGHT_DATA=FOLDER %s [WIDTHxHEIGHT [RUNS]], in whole tiles of 8x4, from 64x64 on\n",
        argv[0]);
    return 2;
  }
  twinlight::bench::Bench bench(runs);
  std::printf("%-17s %9s %9s %9s %9s %12s %6s tree\n", "Mrays/s", "build ms", "primary", "diffuse", "shadow",
              "primary hits", "wrong");
  unsigned wrong = 0;
  for (const auto& workload : twinlight::bench::kWorkloads)
    wrong += bench.run(workload, std::filesystem::path(data) / "bench", width, height);
  return wrong > 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
