#include "io/scene_file/check_sizes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/files.h"
#include "io/limits.h"
#include "io/scene_file/read_scene_file.h"

namespace twinlight::scene_file {
namespace {

// Other faults are passed over, since building the scene finds them again.
class Census {
 public:
  std::optional<Placements> take(const std::vector<Value>& files) {
    Totals totals;
    for (const Value& file : files) add_contents(file, totals, 0);
    return fits_ ? std::optional(std::move(totals.models)) : std::nullopt;
  }

 private:
  struct Totals {
    double things = 0, files = 0, noises = 0;
    Placements models;
    // However often one file places another, it reads it once.
    std::set<std::filesystem::path> placed, included;
  };
  struct Part {
    double things = 0, files = 1, noises = 0;
    Placements models;
  };

  static double noises_in(const Value& material) {
    if (!material || !material.is_table()) return 0;
    return double(std::ranges::count_if(
        material.members(), [](const Value& value) { return value.is_table() && value["noise"]; }));
  }

  void check_noises(const Value& table, const Totals& totals) {
    if (totals.noises > kMostNoises && std::exchange(fits_, false))
      table.fail(fmt::format("makes more than {} noise textures", kMostNoises));
  }

  void add_contents(const Value& file, Totals& totals, size_t depth) {
    file.attempt([&] {
      for (const Value& material : file["material"].members())
        material.attempt([&] {
          totals.noises += noises_in(material);
          if (depth == 0) check_noises(material, totals);
        });
    });
    add_members(file, totals, depth);
  }

  void add_members(const Value& group, Totals& totals, size_t depth) {
    for (const char* key : {"camera", "light", "shape", "model", "group"})
      group.attempt([&] {
        for (const Value& table : group[key].items()) table.attempt([&] { add_table(table, totals, depth); });
      });
  }

  void add_table(const Value& table, Totals& totals, size_t depth) {
    const double before = std::exchange(totals.things, 0);
    Placements models = std::exchange(totals.models, {});
    double copies = 1;
    table.attempt([&] {
      if (table.key() == "shape" || table.key() == "model") totals.noises += noises_in(table["material"]);
      if (table.key() == "model")
        for (const Value& choice : table["materials"].members()) totals.noises += noises_in(choice);
    });
    table.attempt([&] {
      if (table.key() == "group")
        add_members(table, totals, depth);
      else if (table.key() == "model" && is_scene_file(table["path"].path()))
        add_part(table["path"].path(), totals, depth + 1);
      else if (table.key() == "model")
        totals.models[identity_of(table["path"].path())] = 1;
      if (!table["grid"]) return;
      const DVec3 counts = table["grid"]["count"].vector();
      copies = counts.x * counts.y * counts.z;
    });
    totals.things = before + copies * std::max(totals.things, 1.0);
    for (const auto& [model, count] : totals.models) models[model] += copies * count;
    totals.models = std::move(models);
    if (depth == 0) check_noises(table, totals);
    if (depth > 0 || !fits_ || (totals.things <= kMostThings && totals.files <= kMostSceneFiles)) return;
    fits_ = false;
    if (totals.files > kMostSceneFiles)
      table.fail(fmt::format("reads more than {} scene files", kMostSceneFiles));
    (table["grid"] ? table["grid"] : table)
        .fail(fmt::format("makes more than {} objects, lights and cameras", kMostThings));
  }

  void add_part(const std::filesystem::path& path, Totals& totals, size_t depth) {
    const auto [entry, is_new] = parts_.try_emplace(identity_of(path));
    if (is_new) {
      Totals own;
      add_file(path, own, depth);
      entry->second = {own.things, own.files, own.noises, std::move(own.models)};
    }
    totals.things = entry->second.things;
    totals.models = entry->second.models;
    if (totals.placed.insert(entry->first).second) {
      totals.files += entry->second.files;
      totals.noises += entry->second.noises;
    }
  }

  void add_file(const std::filesystem::path& path, Totals& totals, size_t depth) {
    if (!totals.included.insert(identity_of(path)).second) return;
    ++totals.files;
    if (depth >= kDeepestSceneFiles || ++opened_ > kMostSceneFiles) return;
    std::optional<Value> file;
    try {
      file = Value::open(path);
    } catch (const FileError&) {
      return;
    }
    add_contents(*file, totals, depth);
    file->attempt([&] {
      for (const Value& name : (*file)["include"].items())
        if (is_scene_file(name.path())) add_file(name.path(), totals, depth + 1);
    });
  }

  std::map<std::filesystem::path, Part> parts_;
  size_t opened_ = 0;
  bool fits_ = true;
};

}  // namespace

std::optional<Placements> check_sizes(const std::vector<Value>& files) { return Census().take(files); }

}  // namespace twinlight::scene_file
