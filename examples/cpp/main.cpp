// Renders a model in gold, and counts the pixels that it covers: example MODEL PICTURE
#include <twinlight/twinlight.h>

#include <algorithm>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw twinlight::UsageError("usage: example MODEL PICTURE");
  twinlight::World world(argv[1], {{"mode", "raster"}, {"size", "320x240"}});
  world.set_material(1, "color = '#ffc35a' \n metallic = 1 \n roughness = 0.3");

  const twinlight::Frame frame = world.render({.passes = {"color", "depth"}});
  frame.save(argv[2]);
  const std::vector<float> depths = frame.passes.at("depth").values<float>();
  std::cout << std::ranges::count_if(depths, [](float depth) { return depth > 0; }) << " pixels\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
