#include "io/scene_file/builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/scene_file/placement.h"
#include "io/scene_file/sections.h"
#include "io/scene_file/shapes.h"
#include "scene/pose.h"

namespace twinlight::scene_file {
namespace {

// A fault in one leaves the others to be read.
void for_each_table(const Value& parent, std::string_view key,
                    const std::function<void(const Value&)>& visit) {
  parent.attempt([&] {
    for (const Value& table : parent[key].items()) table.attempt([&] { visit(table); });
  });
}

void find_models(const Value& group, std::vector<Value>& models) {
  for_each_table(group, "model", [&](const Value& table) { models.push_back(table); });
  for_each_table(group, "group", [&](const Value& inner) { find_models(inner, models); });
}

template <class T>
void append(std::vector<T>& whole, std::vector<T>& part) {
  if (whole.empty()) return whole.swap(part);
  std::ranges::move(part, std::back_inserter(whole));
}

std::string option_text(const Value& value) {
  if (value.is_list()) return fmt::format("{}x{}", value.pair().x, value.pair().y);
  if (value.is_flag()) return value.flag() ? "on" : "off";
  return value.is_text() ? value.text() : fmt::to_string(value.number());
}

void add_option(const Value& value, Input& input) {
  std::string name = value.key();
  std::ranges::replace(name, '_', '-');
  if (std::ranges::count(input.options, name, [](const auto& option) { return option.first; }) > 0) return;
  input.options.emplace_back(name, option_text(value));
  if (name != "camera") return;
  std::vector<std::string> names;
  for (const Mounted<Camera>& camera : input.scene.rig.contents.cameras) names.push_back(camera.item.name);
  if (!find_named(names, value.text())) value.refuse_name(value.text(), names);
}

class Builder {
 public:
  Builder(const Selection& selection, Scene& scene, ReadCache* cache)
      : scene_(scene),
        materials_(scene, cache),
        shapes_(materials_, scene),
        models_(selection, materials_, scene) {}

  LitBy build(const std::vector<Value>& files, const Models::Reader& read, const Warn& warn) {
    std::vector<Value> model_tables;
    for (const Value& file : files) {
      file.attempt([&] {
        for (const Value& table : file["material"].members()) materials_.define(table);
      });
      find_models(file, model_tables);
    }
    models_.load(model_tables, read, warn);
    scene_.rig.contents = members_of(files);
    materials_.add_textures(scene_.rig.contents, warn);
    return has_lights_ || materials_.glow(scene_.rig.contents) ? LitBy::scene_file : models_.lit_by();
  }

 private:
  // The files' own cameras and lights come before those of their models, and glowing panels after all other
  // objects.
  Contents members_of(const std::vector<Value>& groups) {
    Contents things, own;
    for (const Value& group : groups) {
      std::vector<Value> tables;
      for (const char* key : {"shape", "model", "group"})
        for_each_table(group, key, [&](const Value& table) { tables.push_back(table); });
      std::ranges::stable_sort(tables, &Value::stands_before);
      for (const Value& table : tables) add_thing(table, things);
    }
    for (const Value& group : groups) {
      for_each_table(group, "camera",
                     [&](const Value& table) { own.cameras.push_back(read_camera(table, scene_.rig)); });
      for_each_table(group, "light", [&](const Value& table) {
        add_light(table, own, scene_);
        has_lights_ = true;
      });
    }
    append(own.cameras, things.cameras);
    append(own.lights, things.lights);
    append(things.objects, own.objects);
    own.objects.swap(things.objects);
    return own;
  }

  void add_thing(const Value& table, Contents& whole) {
    Contents part;
    const auto read = [&] {
      part = table.key() == "shape"   ? Contents{{{shapes_.read(table)}}}
             : table.key() == "model" ? models_.contents_of(table)
                                      : members_of({table});
    };
    table.attempt(read, [&] { add_copies(table, place_of(table, scene_.rig), part, whole, scene_.rig); });
  }

  Scene& scene_;
  Materials materials_;
  Shapes shapes_;
  Models models_;
  bool has_lights_ = false;
};

}  // namespace

Input build_scene(const std::vector<Value>& files, bool stands_alone, const Selection& selection,
                  const Models::Reader& read, const Warn& warn, ReadCache* cache) {
  Input input;
  Scene& scene = input.scene;
  input.lit_by = Builder(selection, scene, cache).build(files, read, warn);
  for (const Value& file : stands_alone ? files : std::vector<Value>()) {
    for_each_table(file, "environment", [&](const Value& table) {
      if (scene.environment) return;
      const size_t light_count = scene.rig.contents.lights.size();
      set_environment(table, scene.rig.contents, scene, cache);
      input.lit_by = LitBy::scene_file;
      input.has_sky = scene.rig.contents.lights.size() > light_count;
    });
    for_each_table(file, "render", [&](const Value& table) {
      for (const Value& value : table.members()) value.attempt([&] { add_option(value, input); });
    });
  }
  place_contents(scene);
  return input;
}

}  // namespace twinlight::scene_file
