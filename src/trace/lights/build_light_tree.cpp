// The device sorts the lights along a Morton curve. The host cuts that order into nodes, which reads only a
// few codes for each. Then the device sums up the clusters, from the leaves to the root.
#include "trace/lights/build_light_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "bvh/morton_grid.h"
#include "compute/reduce.h"
#include "compute/sort.h"
#include "trace/lights/merge_clusters.h"

namespace twinlight {
namespace {

// The lowest bits of a Morton code tell apart less than a millionth of the lights' extent.
constexpr int kDroppedBits = 3, kCodeBits = 3 * MortonGrid::kCodeBitsPerAxis - kDroppedBits;
constexpr u64 kDark = u64(1) << kCodeBits;

struct BoxOfCenter {
  const LightLeaf* lights;

  TL_INLINE Box operator()(u32 i) const {
    const LightCluster& light = lights[i].cluster;
    return light.intensity > 0 ? Box{light.center, light.center} : Box::empty();
  }
};

struct EncodeLight {
  const LightLeaf* lights;
  MortonGrid grid;
  u64* codes;
  u32* numbers;

  TL_INLINE void operator()(u32 i) const {
    const LightCluster& light = lights[i].cluster;
    codes[i] = light.intensity > 0 ? grid.code(light.center) >> kDroppedBits : kDark;
    numbers[i] = i;
  }
};

struct Span {
  u32 first, end;

  u32 size() const { return end - first; }
};

// Lays out the tree level by level. A leaf holds its light's place in the order, for now.
class TreeLayout {
 public:
  std::vector<LightLinks> links = {{0, 0, kNone, kNone, 0}};
  std::vector<u32> level_ends;

  explicit TreeLayout(std::span<const u64> codes) : codes_(codes), spans_{{0, u32(codes.size())}} {
    links.reserve(codes.size() * 3 / 2);
    spans_.reserve(links.capacity());
    for (u32 cluster = 0; cluster < links.size();) {
      level_ends.push_back(u32(links.size()));
      for (; cluster < level_ends.back(); ++cluster)
        if (spans_[cluster].size() > 1) add_children(cluster);
    }
  }

 private:
  // How many bits of the code differ within a span. Each three of them double the side of its cube.
  int width_of(Span span) const { return std::bit_width(codes_[span.first] ^ codes_[span.end - 1]); }

  u32 middle_of(Span span) const {
    const int width = width_of(span);
    if (width == 0) return span.first + span.size() / 2;
    const auto is_low = [&](u64 code) { return (code >> (width - 1) & 1) == 0; };
    return u32(std::partition_point(&codes_[span.first], &codes_[span.end - 1], is_low) - codes_.data());
  }

  // Keeps halving the widest child.
  void add_children(u32 parent) {
    const u32 first = u32(spans_.size());
    spans_.push_back(Span(spans_[parent]));
    const u32 count = min_of(spans_[parent].size(), kMostSiblings);
    for (u32 made = 1; made < count; ++made) {
      const auto widest = std::ranges::max_element(spans_.begin() + first, spans_.end(), {},
                                                   [&](Span s) { return u64(width_of(s)) << 32 | s.size(); });
      const u32 middle = middle_of(*widest);
      spans_.insert(widest + 1, {middle, std::exchange(widest->end, middle)});
    }
    links[parent].first = first;
    links[parent].child_count = count;
    for (u32 child = first; child < first + count; ++child)
      links.push_back(
          {spans_[child].first, 0, parent, child + 1 < first + count ? child + 1 : links[parent].next, 0});
  }

  std::span<const u64> codes_;
  std::vector<Span> spans_;  // of each cluster
};

struct FitCluster {
  const LightLeaf* lights;
  const u32* numbers;
  LightCluster* clusters;
  LightLinks* links;
  u32* leaves;
  u32 level_start;

  TL_INLINE void operator()(u32 i) const {
    const u32 cluster = level_start + i;
    LightLinks& link = links[cluster];
    if (link.child_count == 0) {
      const u32 number = numbers[link.first];
      clusters[cluster] = lights[number].cluster;
      link.first = number;
      link.largest_sphere = lights[number].sphere_radius;
      leaves[number] = cluster;
      return;
    }
    clusters[cluster] = merge_clusters(clusters + link.first, link.child_count);
    for (u32 child = 0; child < link.child_count; ++child)
      link.largest_sphere = max_of(link.largest_sphere, links[link.first + child].largest_sphere);
  }
};

}  // namespace

LightTree build_light_tree(Device& device, const LightLeaf* lights, u32 count, Workspace& arrays) {
  if (count == 0) return {};
  const Box extent = merged_boxes(device, count, BoxOfCenter{lights});
  if (extent.is_empty()) return {};
  Buffer<u64> device_codes(device, count);
  Buffer<u32> numbers(device, count);
  device.for_each(count, EncodeLight{lights, MortonGrid(extent), device_codes.data(), numbers.data()});
  sort_pairs(device, device_codes, numbers, kCodeBits + 1);

  const std::vector<u64> codes = device_codes.download();
  const TreeLayout layout({codes.begin(), std::ranges::lower_bound(codes, kDark)});

  const size_t padded = layout.links.size() + kMostSiblings;
  FitCluster fit = {lights, numbers.data(), arrays.array<LightCluster>(padded), arrays.copy_of(layout.links),
                    arrays.array<u32>(count)};
  device.fill_bytes(fit.clusters + layout.links.size(), 0, kMostSiblings * sizeof(LightCluster));
  device.fill_bytes(fit.leaves, 0xff, count * sizeof(u32));
  for (size_t level = layout.level_ends.size(); level-- > 0;) {
    fit.level_start = level > 0 ? layout.level_ends[level - 1] : 0;
    device.for_each(layout.level_ends[level] - fit.level_start, fit);
  }
  return {fit.clusters, fit.links, fit.leaves};
}

}  // namespace twinlight
