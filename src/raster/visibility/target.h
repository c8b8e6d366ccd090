// What becomes of a fragment. A target makes a pen for an element on a sheet, and writes
// fragments with it.
#pragma once

#include "compute/atomic.h"
#include "raster/visibility/canvas.h"
#include "raster/visibility/stencil.h"

namespace twinlight {

/// The nearest fragment wins.
struct PlainTarget {
  static constexpr bool kIsPlain = true;
  Key* keys;

  static TL_INLINE u32 pen(u32 id, int /*sheet*/) { return id; }
  TL_INLINE void write(u32 id, u32 index, int /*x*/, int /*y*/, float nearness) const {
    atomic_max(keys[index], make_key(nearness, id));
  }
};

/// The nearest few see-through fragments of each sample, nearest first, in front of the opaque one. A sample
/// with more takes further rounds, each of which looks behind the last fragment of the round before.
struct Layers {
  static constexpr int kCount = 4;

  Key* keys = nullptr;      // kCount arrays, each like the canvas's
  Key* ceilings = nullptr;  // a round takes only keys below these, unless it is the first
  bool is_first_round = true;

  bool operator==(const Layers&) const = default;
};

struct FragmentTest {
  enum class Kind : u8 {
    any_opacity,   // the nearest fragment that shows at all wins
    casts_shadow,  // the nearest that stops most light wins
    layers,        // fragments that show go into the layers
  };
  Kind kind = Kind::any_opacity;
  Layers layers;

  bool operator==(const FragmentTest&) const = default;
};

/// Looks at the material first.
struct TestedTarget {
  static constexpr bool kIsPlain = false;
  SceneView scene;
  Canvas canvas;
  FragmentTest test;

  TL_INLINE Stencil pen(u32 id, int sheet) const {
    const bool is_shadow = test.kind == FragmentTest::Kind::casts_shadow;
    return Stencil::of(scene, id, canvas.viewpoints[sheet], is_shadow ? 0.5f : 1e-30f, is_shadow);
  }

  /// A scheduler may also take these three steps one at a time, each for many fragments.
  TL_INLINE void write(const Stencil& stencil, u32 index, int x, int y, float nearness) const {
    const Key key = make_key(nearness, stencil.id);
    if (may_win(index, x, y, key) && stencil.shows_at(scene.textures, float(x), float(y))) commit(index, key);
  }

  TL_INLINE bool may_win(u32 index, int x, int y, Key key) const {
    const bool is_in_front = key > atomic_load(canvas.keys[index]);
    if (test.kind != FragmentTest::Kind::layers) return is_in_front;
    // Nothing empties layers in the padding, so nothing may enter them.
    return is_in_front & (x < canvas.width) & (y < canvas.height) &
           (key > atomic_load(layer(Layers::kCount - 1, index))) &
           (test.layers.is_first_round || key < test.layers.ceilings[index]);
  }

  TL_INLINE void commit(u32 index, Key key) const {
    if (test.kind == FragmentTest::Kind::layers)
      insert_in_layers(index, key);
    else
      atomic_max(canvas.keys[index], key);
  }

  TL_INLINE Key& layer(int which, u32 index) const {
    return test.layers.keys[size_t(which) * canvas.key_count() + index];
  }

  /// Each layer keeps the larger key and passes the smaller one on, which sorts them in any order of arrival.
  /// Liu et al. 2010, "FreePipe: A Programmable Parallel Rendering Architecture".
  TL_INLINE void insert_in_layers(u32 index, Key key) const {
    for (int which = 0; which < Layers::kCount && key != kEmptyKey; ++which) {
      const Key before = atomic_max(layer(which, index), key);
      key = before == key ? kEmptyKey : min_of(before, key);
    }
  }
};

}  // namespace twinlight
