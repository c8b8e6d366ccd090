#include "io/mesh/mtl.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

#include "io/limits.h"
#include "io/maps.h"
#include "io/mesh/plain_mesh.h"
#include "io/mesh/words.h"
#include "io/named_file.h"

namespace twinlight::obj {
namespace {

namespace fs = std::filesystem;

// Keys are in lower case.
struct Definition {
  std::map<std::string, Vec3> values;  // a single number fills all three
  Maps maps;

  Vec3 color(const char* key, float otherwise) const {
    return values.contains(key) ? values.at(key) : Vec3(otherwise);
  }
  float number(const char* key, float otherwise) const { return color(key, otherwise).x; }
};
using Definitions = std::map<std::string, Definition>;

// Options, and then the file's name.
Map parse_map(std::string_view line, const fs::path& folder) {
  Map map = {.folder = folder};
  std::map<std::string_view, Vec3> values = {{"-o", Vec3(0)}, {"-s", Vec3(1)}, {"-bm", Vec3(1)}};
  WordReader words(line);
  for (WordReader before = words; before.next().starts_with('-'); before = words) {
    const std::string_view option = words.next();
    // Each has one argument, and may have two more numbers.
    const int most = option == "-o" || option == "-s" || option == "-t" ? 3 : option == "-mm" ? 2 : 1;
    for (int i = 0; i < most; ++i) {
      before = words;
      const std::string_view word = words.next();
      const bool is_number =
          !word.empty() && std::from_chars(word.begin(), word.end(), values[option][i]).ptr == word.end();
      if (option == "-clamp" && word == "on") map.sampling.wrap_u = map.sampling.wrap_v = Wrap::clamp;
      if (!is_number && i > 0) words = before;
    }
  }
  map.place_from_below(values["-s"], values["-o"]);
  map.strength = values["-bm"].x;
  map.name = words.rest_of_line();
  if (map.name.size() > 1 && map.name.starts_with('"') && map.name.ends_with('"'))
    map.name = map.name.substr(1, map.name.size() - 2);
  return map;
}

void read_library(const fs::path& path, Definitions& definitions, const Warn& warn) {
  constexpr std::string_view kNumberKeys[] = {"kd", "ks",    "ke", "ns", "ni", "d",
                                              "tr", "illum", "pr", "pm", "pc", "pcr"};
  const std::map<std::string, MapKind> map_kinds = {
      {"map_kd", MapKind::color},    {"map_ke", MapKind::emission}, {"map_pr", MapKind::roughness},
      {"map_pm", MapKind::metallic}, {"bump", MapKind::bump},       {"map_bump", MapKind::bump},
      {"norm", MapKind::normal},     {"map_d", MapKind::opacity}};
  const Bytes file = read_file(path);
  WordReader words(as_text(file.span()));
  // Finding a fault's line takes a pass over the file, so only the first few get one, and a warning.
  int warnings_left = 16;
  Definition unnamed, *current = &unnamed;
  for (std::string key(words.next()); !key.empty(); key = words.next()) {
    std::ranges::transform(key, key.begin(), [](u8 c) { return std::tolower(c); });
    if (std::ranges::count(kNumberKeys, key)) try {
        double numbers[3] = {};
        WordReader line = warnings_left > 0 ? words : WordReader(words.name_in_line());
        if (const size_t count = line.numbers_in_line(numbers); count > 0 && !std::isnan(numbers[0]))
          current->values[key] = count < 3 ? Vec3(numbers[0]) : Vec3(numbers[0], numbers[1], numbers[2]);
      } catch (const FileError& error) {
        if (warnings_left-- > 0)
          warn(fmt::format("{}: {}; ignoring this line", in_quotes(path.filename().native()), error.what()));
      }
    const std::string rest(words.name_in_line());
    words.rest_of_line();
    if (key == "newmtl") current = &(definitions[rest.substr(0, kLongestName)] = {});
    if (const auto kind = map_kinds.find(key); kind != map_kinds.end())
      if (Map map = parse_map(rest, path.parent_path()); !map.name.empty())
        current->maps[kind->second] = std::move(map);
  }
}

// A line is one name, with spaces or not, or else several in which a backslash keeps a space.
std::vector<std::string> library_names(const std::string& line, const fs::path& folder, const Reach& reach) {
  if (!find_named_file(folder, line, reach).empty()) return {line};
  std::vector<std::string> names;
  WordReader words(line);
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (!names.empty() && names.back().ends_with('\\')) {
      names.back().back() = ' ';
      names.back() += word;
    } else {
      names.emplace_back(word);
    }
  }
  return names;
}

Material material_from(const Definition& given) {
  Material material = kPlainMaterial;
  const bool has_texture = given.maps.contains(MapKind::color);
  Vec3 color = given.color("kd", kPlainMaterial.base_color.x);
  const Vec3 specular = given.color("ks", 0.5f);
  material.emission = given.color("ke", 0);
  material.specular = 2 * largest(specular);
  material.roughness = given.number("pr", roughness_of_phong(given.number("ns", 250)));
  material.metallic = given.number("pm", 0);
  material.clearcoat = given.number("pc", 0);
  material.clearcoat_roughness = given.number("pcr", 0);

  set_opacity(material, given.number("d", 1 - given.number("tr", 0)));
  const float alpha = material.base_color.w;

  const float model = given.number("illum", 2);
  if ((model == 3 || model == 5 || model == 8) && largest(specular) > 4 * largest(color) && !has_texture) {
    material.metallic = 1;
    color = specular;
  }
  if ((model == 6 || model == 7) && alpha == 1 && !has_texture) {
    material.transmission = material.thickness = material.specular = 1;
    material.ior = given.number("ni", 1.5f);
    color = Vec3(1);
  }
  material.base_color = Vec4(color, alpha);
  return material;
}

}  // namespace

void add_materials(Scene& scene, const std::vector<std::string>& names,
                   const std::vector<std::string>& library_lines, const fs::path& model, const Warn& warn) {
  const fs::path folder = model.parent_path();
  const Reach reach(model);
  std::set<std::string_view> lines;
  std::set<fs::path> libraries;
  Definitions definitions;
  std::vector<std::string> lost_libraries, undefined;
  for (const std::string& line : library_lines) {
    if (!lines.insert(line).second) continue;
    for (const std::string& name : library_names(line, folder, reach)) {
      const fs::path path = find_named_file(folder, name, reach);
      if (!reach.has(path)) {
        lost_libraries.push_back(
            fmt::format("{}: {}", in_quotes(name), path.empty() ? "not found" : Reach::kBeyond));
        scene.linked_files.push_back(folder / name);  // where it may yet appear
      } else if (libraries.insert(identity_of(path)).second) {
        scene.linked_files.push_back(path);
        if (!fs::is_empty(path)) naming_file(path, [&] { read_library(path, definitions, warn); });
      }
    }
  }

  std::map<u32, Maps> maps;
  for (const std::string& name : names) {
    const auto found = definitions.find(name);
    Material material = found == definitions.end() ? kPlainMaterial : material_from(found->second);
    if (found != definitions.end())
      maps[u32(scene.materials.size())] = found->second.maps;
    else if (!name.empty())
      undefined.push_back(in_quotes(name));
    scene.materials.push_back(material);
    scene.material_names.push_back(name.empty() ? "default" : name);
  }
  add_maps(maps, reach, scene, warn);
  if (undefined.empty() || library_lines.empty()) return;
  warn(lost_libraries.empty()
           ? fmt::format("no library defines the material {}; drawing it grey", undefined[0])
           : fmt::format("{}; drawing its materials grey", fmt::join(lost_libraries, "; ")));
}

}  // namespace twinlight::obj
