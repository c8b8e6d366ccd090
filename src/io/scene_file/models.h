// The files that a scene file places.
#pragma once

#include "io/scene_file/materials.h"
#include "io/selection.h"

namespace twinlight::scene_file {

class Models {
 public:
  /// Gives a valid scene that is not yet posed. Any thread may call it.
  using Reader = std::function<Input(const std::filesystem::path&, const Selection&, const Warn&)>;

  /// What the command selects overrides the tables, in each model that offers it.
  Models(Selection selection, Materials& materials, Scene& scene)
      : selection_(std::move(selection)), materials_(materials), scene_(scene) {}

  /// Reads each file once, and all of them at the same time.
  void load(const std::vector<Value>& tables, const Reader& read, const Warn& warn);
  LitBy lit_by() const { return lit_by_; }

  /// For one of those tables, with its materials but not yet placed.
  Contents contents_of(const Value& table);

 private:
  struct Request {
    std::filesystem::path identity;
    std::optional<std::string> variant, animation;
    bool loops = false;

    auto operator<=>(const Request&) const = default;
  };
  struct Model {
    Contents contents;
    u32 first_material = 0;
    std::vector<std::string> material_names, variant_names, clip_names;
  };

  static Request request_of(const Value& table);
  Input read_for(const Request& request, const std::filesystem::path& path, const Reader& read,
                 const Warn& warn) const;
  std::map<u32, u32> replacements(const Value& table, const Model& model);

  Selection selection_;
  Materials& materials_;
  Scene& scene_;
  std::map<Request, Model> models_;
  LitBy lit_by_ = LitBy::nothing;
};

}  // namespace twinlight::scene_file
