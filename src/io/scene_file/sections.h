// The tables of a scene file that stand on their own. Call each within Value::attempt().
#pragma once

#include "io/read_cache.h"
#include "io/scene_file/value.h"

namespace twinlight::scene_file {

Mounted<Camera> read_camera(const Value& table, Rig& rig);

/// A rectangle or a disc becomes an object with an emissive material.
void add_light(const Value& table, Contents& contents, Scene& scene);

/// A sky adds its sun to the contents.
void set_environment(const Value& table, Contents& contents, Scene& scene, ReadCache* cache);

}  // namespace twinlight::scene_file
