// Embree 3 or 4, on the same threads as twinlight.
#include <tbb/parallel_for.h>

#include <numeric>

#include "core/error.h"
#include "cpu_time.h"
#include "peers.h"

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

#if TWINLIGHT_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

namespace twinlight::bench {
namespace {

constexpr u32 kRaysPerTile = 32, kRaysPerTask = 256;

// The calls in which the two versions differ.
class Queries {
 public:
#if TWINLIGHT_EMBREE == 3
  explicit Queries(RTCScene scene) : scene_(scene) {
    rtcInitIntersectContext(&single_);
    packet_ = single_;
    packet_.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  }
  void any(RTCRay& ray) { rtcOccluded1(scene_, &single_, &ray); }
  void closest(RTCRayHit& ray) { rtcIntersect1(scene_, &single_, &ray); }
  void closest(const int* valid, RTCRayHit8& rays) { rtcIntersect8(valid, scene_, &packet_, &rays); }
  void closest(const int* valid, RTCRayHit16& rays) { rtcIntersect16(valid, scene_, &packet_, &rays); }

 private:
  RTCIntersectContext single_, packet_;
#else
  explicit Queries(RTCScene scene) : scene_(scene) {
    rtcInitIntersectArguments(&packet_);
    packet_.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  }
  void any(RTCRay& ray) { rtcOccluded1(scene_, &ray); }
  void closest(RTCRayHit& ray) { rtcIntersect1(scene_, &ray); }
  void closest(const int* valid, RTCRayHit8& rays) { rtcIntersect8(valid, scene_, &rays, &packet_); }
  void closest(const int* valid, RTCRayHit16& rays) { rtcIntersect16(valid, scene_, &rays, &packet_); }

 private:
  RTCIntersectArguments packet_;
#endif
  RTCScene scene_;
};

Hit trace_one(Queries& queries, const Ray& ray, RayKind kind) {
  const Vec3 o = ray.origin, d = ray.direction;
  RTCRayHit query;
  query.ray = {o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, ray.t_max, ~0u, 0, 0};
  if (kind == RayKind::shadow) {
    queries.any(query.ray);
    return {0, 0, 0, query.ray.tfar < 0 ? 0 : kNone};
  }
  query.hit.u = query.hit.v = 0;
  query.hit.geomID = query.hit.primID = kNone;
  queries.closest(query);
  return {query.ray.tfar, query.hit.u, query.hit.v, query.hit.primID};
}

// Packets are four pixels wide, since a square is the most coherent. They go down a tile's left half first.
template <class Packet>
void trace_packet(Queries& queries, const Ray* tile, u32 first_lane, Hit* hits) {
  constexpr u32 kPacketSize = std::extent_v<decltype(Packet().ray.tfar)>;
  const auto place = [&](u32 lane) {
    lane += first_lane;
    return lane % 16 / 4 * 8 + lane / 16 * 4 + lane % 4;
  };
  alignas(64) int valid[kPacketSize];
  Packet query;
  auto& [rays, found] = query;
  for (u32 i = 0; i < kPacketSize; ++i) {
    const Ray& ray = tile[place(i)];
    rays.org_x[i] = ray.origin.x;
    rays.org_y[i] = ray.origin.y;
    rays.org_z[i] = ray.origin.z;
    rays.dir_x[i] = ray.direction.x;
    rays.dir_y[i] = ray.direction.y;
    rays.dir_z[i] = ray.direction.z;
    rays.tfar[i] = ray.t_max;
    rays.tnear[i] = rays.time[i] = found.u[i] = found.v[i] = 0;
    rays.flags[i] = 0;
    rays.mask[i] = found.geomID[i] = found.primID[i] = kNone;
    valid[i] = -1;
  }
  queries.closest(valid, query);
  for (u32 i = 0; i < kPacketSize; ++i)
    hits[place(i)] = {rays.tfar[i], found.u[i], found.v[i], found.primID[i]};
}

struct Setting {
  const char* name;
  RTCSceneFlags flags;
  RTCBuildQuality quality;
  bool has_packets;  // for primary rays
};

class Embree : public Tracer {
 public:
  Embree(Setting setting, int threads)
      : Tracer("Embree " RTC_VERSION_STRING ", " + std::string(setting.name)),
        setting_(setting),
        threads_(threads),
        device_(rtcNewDevice(("threads=" + std::to_string(threads)).c_str()), rtcReleaseDevice) {
    check();
    if (rtcGetDeviceProperty(device_.get(), RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED)) packet_size_ = 16;
  }

  double build(std::span<const Triangle> triangles) override {
    scene_.reset(rtcNewScene(device_.get()));
    rtcSetSceneFlags(scene_.get(), setting_.flags);
    rtcSetSceneBuildQuality(scene_.get(), setting_.quality);
    RTCGeometry mesh = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(mesh, setting_.quality);
    const size_t count = triangles.size();
    void* vertices =
        rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3), 3 * count);
    auto* indices = static_cast<u32*>(
        rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(u32), count));
    check();
    std::ranges::copy(triangles, static_cast<Triangle*>(vertices));
    std::iota(indices, indices + 3 * count, 0);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene_.get(), mesh);
    rtcReleaseGeometry(mesh);
    const double time = cpu_milliseconds(threads_, [&] { rtcCommitScene(scene_.get()); });
    check();
    return time;
  }

  void load(std::span<const Ray> rays, RayKind kind) override {
    rays_ = rays;
    kind_ = kind;
    hits_.assign(rays.size(), {});
  }

  double trace() override {
    const size_t tasks = divide_up(rays_.size(), size_t(kRaysPerTask));
    return cpu_milliseconds(threads_, [&] {
      tbb::parallel_for(size_t(0), tasks, [&](size_t task) {
        trace_range(task * kRaysPerTask, std::min((task + 1) * kRaysPerTask, rays_.size()));
      });
    });
  }

  std::vector<Hit> hits() override { return hits_; }

 private:
  void trace_range(size_t first, size_t end) {
#ifdef __SSE2__
    // Embree's manual asks for subnormals to be flushed. twinlight shares the threads, and needs them.
    const u32 mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    Queries queries(scene_.get());
    if (kind_ == RayKind::primary && setting_.has_packets) {
      const auto trace = packet_size_ == 16 ? trace_packet<RTCRayHit16> : trace_packet<RTCRayHit8>;
      for (size_t tile = first; tile < end; tile += kRaysPerTile)
        for (u32 lane = 0; lane < kRaysPerTile; lane += packet_size_)
          trace(queries, &rays_[tile], lane, &hits_[tile]);
    } else {
      for (size_t i = first; i < end; ++i) hits_[i] = trace_one(queries, rays_[i], kind_);
    }
#ifdef __SSE2__
    _mm_setcsr(mode);
#endif
  }

  void check() const {
    if (const RTCError error = rtcGetDeviceError(device_.get()); error != RTC_ERROR_NONE)
      throw DeviceError("Embree failed with error " + std::to_string(error));
  }

  Setting setting_;
  int threads_;
  u32 packet_size_ = 8;
  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_;
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{nullptr, rtcReleaseScene};
  std::span<const Ray> rays_;
  RayKind kind_ = RayKind::primary;
  std::vector<Hit> hits_;
};

}  // namespace

Tracers open_embree(int threads) {
  // Only the robust mode is watertight, as twinlight is.
  constexpr Setting kSettings[] = {
      {"robust", RTC_SCENE_FLAG_ROBUST, RTC_BUILD_QUALITY_MEDIUM, false},
      {"robust, packets", RTC_SCENE_FLAG_ROBUST, RTC_BUILD_QUALITY_MEDIUM, true},
      {"high quality, packets", RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_HIGH, true}};
  Tracers tracers;
  for (const Setting& setting : kSettings) tracers.push_back(std::make_unique<Embree>(setting, threads));
  return tracers;
}

}  // namespace twinlight::bench
