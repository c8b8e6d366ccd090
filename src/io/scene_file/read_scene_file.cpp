#include "io/scene_file/read_scene_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "io/limits.h"
#include "io/read_model.h"
#include "io/scene_file/builder.h"
#include "io/scene_file/check_sizes.h"
#include "io/tangents.h"
#include "scene/validate.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;
using scene_file::Value;

class FileReader {
 public:
  FileReader(Faults wanted, ReadCache* cache) : wanted_(wanted), cache_(cache) {}

  /// `chain` has the files that have led here.
  Input read(const fs::path& path, const std::vector<fs::path>& chain, const Selection& selection,
             const Warn& warn) {
    Files files;
    open(path, chain, files);
    // Models take long to load.
    if (wanted_ == Faults::first) throw_faults(files.roots);
    if (chain.empty()) placements_ = scene_file::check_sizes(files.roots);
    if (!placements_) throw_faults(files.roots);
    std::vector<fs::path> longer = chain;
    longer.push_back(identity_of(path));
    const auto read_part = [&](const fs::path& part, const Selection& own, const Warn& own_warn) {
      return is_scene_file(part) ? read(part, longer, own, own_warn) : read_placed_model(part, own, own_warn);
    };
    Input input = scene_file::build_scene(files.roots, chain.empty(), selection, read_part, warn, cache_);
    throw_faults(files.roots);

    Scene& scene = input.scene;
    scene.linked_files.insert(scene.linked_files.end(), files.identities.begin(), files.identities.end());
    naming_file(path, [&] {
      check_counts(scene);
      validate(scene, [&](const std::string& message) { warn(path.string() + ": " + message); });
      add_missing_tangents(scene);
    });
    return input;
  }

 private:
  struct Files {
    std::vector<Value> roots;
    std::vector<fs::path> identities;
  };

  // Refuses before the copies are made, which may happen a few at a time in many files.
  Input read_placed_model(const fs::path& path, const Selection& selection, const Warn& warn) const {
    Input input = read_model(path, selection, warn, cache_);
    const Scene& scene = input.scene;
    if (const auto copies = placements_->find(identity_of(path)); copies != placements_->end())
      naming_file(path, [&] {
        check_count(
            copies->second * double(scene.objects.size() + scene.lights.size() + scene.cameras.size()),
            kMostThings, "objects, lights and cameras in all its copies");
      });
    return input;
  }

  // A file that is included twice counts once.
  void open(const fs::path& path, std::vector<fs::path> chain, Files& files) {
    const fs::path identity = identity_of(path);
    if (std::ranges::count(chain, identity) > 0) throw FileError(path.string() + " would contain itself");
    if (std::ranges::count(files.identities, identity) > 0) return;
    if (chain.size() == kDeepestSceneFiles || ++opened_ > kMostSceneFiles)
      throw FileError(fmt::format("scene files may lie {} deep, and {} may be read in all",
                                  kDeepestSceneFiles, kMostSceneFiles));
    if (cache_) cache_->watch(path);
    const Value root = Value::open(path);
    files.roots.push_back(root);
    files.identities.push_back(identity);
    chain.push_back(identity);
    root.attempt([&] {
      for (const Value& name : root["include"].items())
        name.attempt([&] {
          if (!is_scene_file(name.path())) name.fail("must name a .toml file; a model needs a [[model]]");
          open(name.path(), chain, files);
        });
    });
  }

  void throw_faults(const std::vector<Value>& roots) const {
    std::vector<SceneFileFault> all;
    for (const Value& root : roots) std::ranges::move(root.faults(), std::back_inserter(all));
    if (all.empty()) return;
    if (wanted_ == Faults::first) all.resize(1);
    throw SceneFileFaults(std::move(all));
  }

  Faults wanted_;
  ReadCache* cache_;
  std::optional<scene_file::Placements> placements_;
  std::atomic<size_t> opened_ = 0;
};

}  // namespace

bool is_scene_file(const fs::path& path) { return ending_of(path) == ".toml"; }

Input read_scene_file(const fs::path& path, const Selection& selection, const Warn& warn, Faults faults,
                      ReadCache* cache) {
  return FileReader(faults, cache).read(path, {}, selection, warn);
}

}  // namespace twinlight
