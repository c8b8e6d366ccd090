// What becomes of a fragment. A target has write(index of the key, key).
#pragma once

#include "compute/atomic.h"
#include "raster/visibility/canvas.h"
#include "shading/element.h"

namespace twinlight {

/// The nearest fragment wins.
struct PlainTarget {
  static constexpr bool kIsPlain = true;
  Key* keys;

  TL_INLINE void write(u32 index, Key key) const { atomic_max(keys[index], key); }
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

  TL_INLINE void write(u32 index, Key key) const {
    if (key > atomic_load(canvas.keys[index])) test_and_write(index, key);
  }

  TL_NOINLINE void test_and_write(u32 index, Key key) const {
    const bool is_layered = test.kind == FragmentTest::Kind::layers;
    // Nothing empties layers in the padding, so nothing may enter them.
    const Canvas::Sample sample = canvas.sample_at(index);
    if (int(sample.x) >= canvas.width || int(sample.y) >= canvas.height) return;
    if (is_layered && !may_enter_layers(index, key)) return;
    const Element element(scene, id_in(key));
    const float opacity = opacity_on_canvas(element, sample);
    if (opacity == 0) return;
    if (is_layered) {
      insert_in_layers(index, key);
      return;
    }
    const float transmission = scene.materials[element.primitive(scene).material].transmission;
    if (test.kind == FragmentTest::Kind::any_opacity || opacity * (1 - transmission) >= 0.5f)
      atomic_max(canvas.keys[index], key);
  }

  TL_INLINE float opacity_on_canvas(const Element& element, Canvas::Sample sample) const {
    const PrimitiveLayout& primitive = element.primitive(scene);
    if (!primitive.has_colors && scene.materials[primitive.material].base_color_texture.texture == kNone)
      return opacity_at(scene, element, Vec2(0));
    const View& view = canvas.viewpoints[sample.sheet];
    const PixelRay ray = view.ray_through(Vec2(sample.x, sample.y));
    return opacity_at(scene, element,
                      meet(element.in_world(scene), primitive.topology, view, ray).footprint.at);
  }

  TL_INLINE Key& layer(int which, u32 index) const {
    return test.layers.keys[size_t(which) * canvas.key_count() + index];
  }

  TL_INLINE bool may_enter_layers(u32 index, Key key) const {
    return (test.layers.is_first_round || key < test.layers.ceilings[index]) &&
           key > atomic_load(layer(Layers::kCount - 1, index));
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
