#include <fmt/core.h>

#include <algorithm>

#include "io/read_environment.h"
#include "io/scene_file/sections.h"
#include "scene/sky.h"

namespace twinlight::scene_file {
namespace {

Environment read_plain_map(const Value& table, Scene& scene, ReadCache* cache) {
  for (const char* key : {"sun_elevation", "sun_azimuth", "haze", "ground"})
    table.attempt([&] {
      if (table[key]) table[key].fail(R"(needs preset = "sky")");
    });
  if (table["preset"]) return Environment::studio();
  if (table["color"]) return Environment::constant(table["color"].color());
  if (!table["path"]) table.fail("needs a path, a color or a preset");
  Environment map;
  table["path"].attempt(
      [&] { map = read_environment(scene.linked_files.emplace_back(table["path"].path()), cache); });
  return map;
}

// A turn about Y lowers every azimuth of the map.
void turn(Environment& map, double degrees) {
  const double turns = degrees / 360;
  const i64 columns = std::lround((turns - std::floor(turns)) * map.width) % map.width;
  for (auto row = map.radiance.begin(); row != map.radiance.end(); row += map.width)
    std::rotate(row, row + columns, row + map.width);
}

}  // namespace

void set_environment(const Value& table, Contents& contents, Scene& scene, ReadCache* cache) {
  const float intensity = float(table["intensity"].number());
  const double degrees = table["rotate"].number();
  if (table["preset"] && table["preset"].text() == "sky") {
    const Sky sky = {table["sun_elevation"].number(), table["sun_azimuth"].number() + degrees,
                     float(table["haze"].number()), table["ground"].color()};
    const std::string key = fmt::format("sky {} {} {} {} {} {}", sky.sun_elevation, sky.sun_azimuth, sky.haze,
                                        sky.ground_albedo.x, sky.ground_albedo.y, sky.ground_albedo.z);
    scene.environment = cached(cache, key, {}, [&](ReadCache::Files& /*files*/) { return sky.map(); });
    contents.lights.emplace_back(Mounted<Light>{sky.sun()}).item.intensity *= intensity;
  } else {
    turn(scene.environment.emplace(read_plain_map(table, scene, cache)), degrees);
  }
  for (Vec3& radiance : scene.environment->radiance) radiance *= intensity;
}

}  // namespace twinlight::scene_file
