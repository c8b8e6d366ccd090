// No tree can tell coincident triangles apart, so a ray would test them all. It can only ever report the one
// with the lowest id.
#include "bvh/stages.h"
#include "compute/sort.h"
#include "core/sampler.h"

namespace twinlight {
namespace {

TL_INLINE u32 fingerprint(const Triangle& triangle, u32 flags) {
  for (const Vec3 corner : triangle.v)
    flags = hash(hash(hash(flags, bits_of(corner.x)), bits_of(corner.y)), bits_of(corner.z));
  return flags;
}

// An alpha test may let a ray through one copy and stop it at the next.
TL_INLINE bool hides(TriangleList input, u32 first, u32 second) {
  const Triangle &a = input.triangles[first], &b = input.triangles[second];
  const u32 flags = input.labels[first].flags;
  return a.v[0] == b.v[0] && a.v[1] == b.v[1] && a.v[2] == b.v[2] && flags == input.labels[second].flags &&
         !(flags & (TriangleLabel::kHasAlphaTest | TriangleLabel::kIsGlass));
}

}  // namespace

TriangleList without_copies(Device& device, Workspace& work, TriangleList input) {
  Buffer<u64> codes(device, input.count);
  Buffer<u32> order(device, input.count);
  u64* keys = codes.data();
  u32* values = order.data();
  device.for_each(input.count, [=] TL_HOST_DEVICE(u32 i) {
    keys[i] = u64(fingerprint(input.triangles[i], input.labels[i].flags)) << 32 | input.labels[i].id;
    values[i] = i;
  });
  sort_pairs(device, codes, order, 64);

  Buffer<u32> kept_before(device, input.count + 1);
  kept_before.fill_bytes(0);
  u32* places = kept_before.data();
  const u64* sorted_keys = codes.data();
  const u32* sorted = order.data();
  device.for_each(input.count, [=] TL_HOST_DEVICE(u32 i) {
    places[sorted[i]] =
        i == 0 || (sorted_keys[i - 1] ^ sorted_keys[i]) >> 32 || !hides(input, sorted[i - 1], sorted[i]);
  });
  exclusive_sum(device, places, input.count + 1);
  const u32 count = device.read(places + input.count);
  if (count == input.count) return input;

  auto* triangles = work.array<Triangle>(count);
  auto* labels = work.array<TriangleLabel>(count);
  device.for_each(input.count, [=] TL_HOST_DEVICE(u32 i) {
    if (places[i + 1] > places[i]) {
      triangles[places[i]] = input.triangles[i];
      labels[places[i]] = input.labels[i];
    }
  });
  return {triangles, labels, count};
}

}  // namespace twinlight
