// Typed arrays in buffer views: strided, normalized, quantized or sparse.
#pragma once

#include "io/gltf/document.h"

namespace twinlight::gltf {

/// An accessor without a view is all zeros, and no bytes in the file vouch for its count.
inline constexpr u32 kMostZeros = 1 << 22;

/// How many components an element may have. It is read as `most`, and those that it lacks become 1.
struct Shape {
  u32 fewest, most;

  void check(Json place, u32 components) const;
};

/// The constructor checks that all of it lies within its views. Any thread may then read it.
class Accessor {
 public:
  Accessor(const Document& document, Json index, Shape shape);

  u32 count() const { return count_; }
  void read(float* out) const;
  /// For indices.
  void read(u32* out) const;

  template <class Vector>
  static std::vector<Vector> read_all(const Document& document, Json index) {
    constexpr u32 kComponents = sizeof(Vector) / sizeof(float);
    const Accessor accessor(document, index, {kComponents, kComponents});
    std::vector<Vector> values(accessor.count());
    accessor.read(reinterpret_cast<float*>(values.data()));
    return values;
  }

  /// Elements of one type in a view.
  struct Run {
    const BufferView* view = nullptr;
    size_t offset = 0, stride = 0, count = 0;
    u32 type = 0, components = 0;
    bool normalized = false;
  };

 private:
  template <class Out>
  void read_as(Out* out) const;

  Json json_;
  u32 count_, width_;
  Run dense_, sparse_indices_, sparse_values_;
};

}  // namespace twinlight::gltf
