#include "io/read_environment.h"
#include "io/scene_file/sections.h"

namespace twinlight::scene_file {

void set_environment(const Value& table, Scene& scene) {
  table.allow_only({"path", "color", "preset", "intensity"});
  float intensity = 1;
  table.attempt([&] { table.allow_one_of({"path", "color", "preset"}); },
                [&] { intensity = float(table["intensity"].not_negative_or(1)); });
  if (table["path"]) {
    const std::filesystem::path path = table["path"].path();
    scene.environment = table["path"].blame([&] { return read_environment(path); });
    scene.linked_files.push_back(path);
  } else if (table["preset"]) {
    table["preset"].choice({"studio"});
    scene.environment = Environment::studio();
  } else if (table["color"]) {
    scene.environment = Environment::constant(table["color"].color());
  } else {
    table.fail("needs a path, a color or a preset");
  }
  for (Vec3& radiance : scene.environment->radiance) radiance *= intensity;
}

}  // namespace twinlight::scene_file
