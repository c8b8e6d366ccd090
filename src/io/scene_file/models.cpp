#include "io/scene_file/models.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "scene/append.h"
#include "scene/pose.h"

namespace twinlight::scene_file {
namespace {

std::optional<std::string> text_if_given(const Value& value) {
  if (!value) return std::nullopt;
  return value.is_text() ? value.text() : std::to_string(value.integer());
}

void check_choice(const Value& value, const std::vector<std::string>& names) {
  value.attempt([&] {
    const std::optional<std::string> wish = text_if_given(value);
    if (wish && !find_named(names, *wish) && (value.key() != "animation" || wish != "all"))
      value.refuse_name(*wish, names);
  });
}

}  // namespace

Models::Request Models::request_of(const Value& table) {
  return {identity_of(table["path"].path()), text_if_given(table["variant"]),
          text_if_given(table["animation"]), table["loop"].flag()};
}

Input Models::read_for(const Request& request, const std::filesystem::path& path, const Reader& read,
                       const Warn& warn) const {
  Selection selection = selection_;
  if (request.variant) selection.variants.push_back(*request.variant);
  if (request.animation) selection.animations.push_back(*request.animation);
  Input input = read(path, selection, warn);
  const double duration = duration_of(input.scene.rig);
  if (request.loops) Rig::for_each_curve(input.scene.rig, [&](Curve& curve) { curve.period = duration; });
  return input;
}

void Models::load(const std::vector<Value>& tables, const Reader& read, const Warn& warn) {
  struct Job {
    Value path;
    Request request;
    Input input;
    std::vector<std::string> warnings;
    std::exception_ptr failure;  // kept, so that failures are reported in the file's order
  };
  std::vector<Job> jobs;
  for (const Value& table : tables)
    table.attempt([&] {
      const auto [entry, is_new] = models_.try_emplace(request_of(table));
      if (is_new) jobs.push_back({table["path"], entry->first});
    });
  tbb::parallel_for_each(jobs, [&](Job& job) {
    try {
      job.input = read_for(job.request, job.path.path(), read,
                           [&](const std::string& message) { job.warnings.push_back(message); });
    } catch (const FileError&) {
      job.failure = std::current_exception();
    }
  });

  for (Job& job : jobs) {
    const bool is_loaded = job.path.attempt([&] {
      if (job.failure) std::rethrow_exception(job.failure);
      for (const std::string& warning : job.warnings) warn(warning);
      Scene& own = job.input.scene;
      Model& model = models_[job.request] = {
          {}, u32(scene_.materials.size()), own.material_names, own.variant_names, own.clip_names};
      scene_.linked_files.push_back(job.path.path());
      model.contents = absorb(std::move(own), scene_);
      lit_by_ = std::max(lit_by_, job.input.lit_by);
    });
    if (!is_loaded) models_.erase(job.request);
  }
}

std::map<u32, u32> Models::replacements(const Value& table, const Model& model) {
  const std::vector<std::string>& names = model.material_names;
  for (const Value& choice : table["materials"].members())
    choice.attempt([&] {
      if (std::ranges::count(names, choice.key()) == 0) choice.refuse_name(choice.key(), names);
    });
  std::map<u32, u32> replaced;
  for (u32 i = 0; i < names.size(); ++i) {
    const Value by_name = table["materials"].or_empty_table()[names[i]],
                choice = by_name ? by_name : table["material"];
    const u32 own = model.first_material + i;
    if (choice) choice.attempt([&] { replaced[own] = materials_.in_place_of(own, choice); });
  }
  return replaced;
}

Contents Models::contents_of(const Value& table) {
  const auto found = models_.find(request_of(table));
  if (found == models_.end()) return {};
  const Model& model = found->second;
  check_choice(table["variant"], model.variant_names);
  check_choice(table["animation"], model.clip_names);
  Contents contents = model.contents;
  const std::map<u32, u32> replaced = replacements(table, model);
  if (replaced.empty()) return contents;

  std::map<u32, u32> copies;
  for (Mounted<Object>& object : contents.objects) {
    const auto [copy, is_new] = copies.emplace(object.item.mesh, scene_.meshes.size());
    if (is_new)
      for (Primitive& primitive : scene_.meshes.emplace_back(Mesh(scene_.meshes[copy->first])).primitives)
        if (const auto other = replaced.find(primitive.material); other != replaced.end()) {
          primitive.material = other->second;
          if (materials_.is_named(other->second)) primitive.first_color = kNone;
        }
    object.item.mesh = copy->second;
  }
  return contents;
}

}  // namespace twinlight::scene_file
