#include "own_tracer.h"

#include <numeric>

#include "bvh/trace_rays.h"
#include "cpu_time.h"
#include "trace/scene_tree.h"

namespace twinlight::bench {
namespace {

struct BruteForce {
  const PackedTriangle* triangles;
  u32 triangle_count;
  const Ray* rays;
  Hit* hits;

  TL_INLINE void operator()(u32 sample) const {
    const Ray ray = rays[sample];
    const TriangleTest test(ray, safe_inverse(ray.direction));
    Hit hit = {ray.t_max, 0, 0, kNone};
    for (u32 i = 0; i < triangle_count; ++i) test.improve(triangles[i], hit, [](Hit, bool) { return true; });
    hits[sample] = hit;
  }
};

class OwnTracer : public Tracer {
 public:
  OwnTracer(std::string name, BuildOptions options, int threads)
      : Tracer(std::move(name)), options_(options), device_(0, threads) {}

  double build(std::span<const Triangle> triangles) override {
    std::vector<TriangleLabel> ids(triangles.size());
    for (u32 i = 0; i < ids.size(); ++i) ids[i] = {i, 0};
    const Buffer<Triangle> input(device_, triangles);
    const Buffer<TriangleLabel> labels(device_, ids);
    tree_ = {};
    return time(
        [&] { tree_ = build_tree(device_, {input.data(), labels.data(), u32(ids.size())}, options_); });
  }

  void load(std::span<const Ray> rays, RayKind kind) override {
    kind_ = kind;
    rays_ = Buffer<Ray>(device_, rays);
    count_.assign(device_, std::vector{u32(rays.size())});
    hits_ = Buffer<Hit>(device_, rays.size());
    hits_.fill_bytes(0);
  }

  double trace() override {
    const RayJob<Query::closest> closest = {tree_.view(), rays_.data(), {hits_.data()}};
    const RayJob<Query::any> any = {tree_.view(), rays_.data(), {hits_.data()}};
    return time([&] {
      if (kind_ == RayKind::primary) trace_coherent(device_, closest, u32(rays_.size()));
      if (kind_ == RayKind::diffuse) trace_incoherent(device_, closest, count_.data());
      if (kind_ == RayKind::shadow) trace_incoherent(device_, any, count_.data());
    });
  }

  std::vector<Hit> hits() override { return hits_.download(); }

 private:
  template <class Work>
  double time(const Work& work) {
    if (!Device::kIsGpu) return cpu_milliseconds(device_.processor_count(), work);
    const auto start = device_.now();
    work();
    return Device::milliseconds_between(start, device_.now());
  }

  BuildOptions options_;
  Device device_;
  WideTree tree_;
  RayKind kind_ = RayKind::primary;
  Buffer<Ray> rays_;
  Buffer<u32> count_;
  Buffer<Hit> hits_;
};

}  // namespace

bool backend_is_gpu() { return Device::kIsGpu; }

Tracers own_tracers(int threads) {
  Tracers tracers;
  tracers.push_back(std::make_unique<OwnTracer>("twinlight, fast tree", kFastBuild, threads));
  tracers.push_back(std::make_unique<OwnTracer>("twinlight, best tree", kBestBuild, threads));
  return tracers;
}

Soup soup_of(Scene scene) {
  Device device(0, 0);
  const DeviceScene placed(device, std::make_shared<Scene>(std::move(scene)));
  Workspace work(device);
  std::vector<u32> objects(placed.objects().size());
  std::iota(objects.begin(), objects.end(), 0);
  const TriangleList list = flatten(device, work, placed, objects);
  Soup soup = {std::vector<Triangle>(list.count), placed.bounds(), placed.origin()};
  device.copy(soup.triangles.data(), list.triangles, list.count);
  return soup;
}

std::vector<Hit> brute_force(std::span<const Triangle> triangles, std::span<const Ray> rays, u32 stride) {
  std::vector<PackedTriangle> packed;
  for (const Triangle& triangle : triangles)
    packed.push_back(PackedTriangle::from(triangle, {u32(packed.size()), 0}));
  std::vector<Ray> samples;
  for (size_t i = 0; i < rays.size(); i += stride) samples.push_back(rays[i]);

  Device device(0, 0);
  Workspace work(device);
  const Buffer<Hit> hits(device, samples.size());
  device.for_each(u32(samples.size()),
                  BruteForce{work.copy_of(packed), u32(packed.size()), work.copy_of(samples), hits.data()});
  return hits.download();
}

}  // namespace twinlight::bench
