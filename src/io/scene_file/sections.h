// The tables of a scene file. Each function adds to the scene, and reports faults as Value::attempt() does.
#pragma once

#include "io/scene_file/value.h"
#include "scene/scene.h"

namespace twinlight::scene_file {

void add_camera(const Value& table, Scene& scene);

/// A rectangle or a disc becomes an object with an emissive material.
void add_light(const Value& table, Scene& scene);

/// Loads each file once, and all of them at the same time. Tells whether any of them lights itself.
LitBy add_models(const std::vector<Value>& tables, Scene& scene, const Warn& warn);

void set_environment(const Value& table, Scene& scene);

/// The table's `up`, or +Y.
inline DVec3 up_of(const Value& table) {
  const DVec3 up = table["up"].vector_or({0, 1, 0});
  if (up == DVec3(0)) table["up"].fail("must not be zero");
  return up;
}

}  // namespace twinlight::scene_file
