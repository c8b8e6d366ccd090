// Files that change while they are shown.
#include "viewer/session.h"

#include <fmt/core.h>

#include "io/scratch.h"
#include "scene/changes.h"

namespace twinlight::test {
namespace {

std::string box_scene(std::string_view color) {
  return fmt::format("version = 1\n[[shape]]\ntype = 'box'\nmaterial = {{ color = {} }}\n", color);
}

constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

class Watched : public Scratch {
 public:
  std::optional<viewer::Session> session;

  void open(const fs::path& input) {
    const auto ignore = [](const auto&) {};
    session.emplace(input, Settings(), Size{64, 48}, viewer::Console{ignore, ignore, ignore, ignore}, [] {});
    REQUIRE(comes([&] { return session->document() || session->fault(); }));
  }

  bool comes(const std::function<bool()>& condition) {
    for (int i = 0; i < 10000 && !condition(); ++i) {
      session->poll();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return condition();
  }

  const Scene& scene() const { return *session->document()->shot.scene; }
  bool gets_color(Vec3 color) {
    return comes([&] {
      return session->document() && !session->fault() &&
             Vec3(scene()
                      .materials[scene().meshes[scene().objects[0].mesh].primitives[0].material]
                      .base_color) == color;
    });
  }
};

}  // namespace

TEST_CASE("a broken save leaves the last good scene, and renamed ones follow, with the camera kept") {
  Watched files;
  files.open(files.write("a.toml", box_scene("[1, 0, 0]")));
  files.session->steer().orbit({9, 5});
  const DMat4 camera = files.session->navigator().view().camera.to_world;

  files.write("a.toml", box_scene("[0, 1, 0]").substr(0, 55));
  REQUIRE(files.comes([&] { return files.session->fault().has_value(); }));
  CHECK(doctest::String(files.session->fault()->message.c_str()) == doctest::Contains("a.toml:4:"));
  files.session->dismiss_fault();
  CHECK(files.gets_color({1, 0, 0}));

  fs::rename(files.write("new", box_scene("[0, 1, 0]")), files / "a.toml");
  CHECK(files.gets_color({0, 1, 0}));
  fs::rename(files.write("new", box_scene("[0, 0, 1]")), files / "a.toml");
  CHECK(files.gets_color({0, 0, 1}));
  CHECK(files.session->order().view.camera.to_world == camera);
}

TEST_CASE("every file that the input uses is followed, also one that is missing at first") {
  Watched files;
  files.write("model.obj", "mtllib model.mtl\nusemtl paint\n" + std::string(kTriangle));
  files.open(files.write("a.toml", "version = 1\ninclude = ['part.toml']\n"));
  REQUIRE(files.session->fault());
  files.write("part.toml", "version = 1\n[[model]]\npath = 'model.obj'\n");
  REQUIRE(files.comes([&] { return !files.session->warnings().empty(); }));
  files.write("model.mtl", "newmtl paint\nKd 1 0 0\n");
  CHECK(files.gets_color({1, 0, 0}));
  files.write("model.mtl", "newmtl paint\nKd 0 1 0\n");
  CHECK(files.gets_color({0, 1, 0}));
}

TEST_CASE("a model shows once its exporter has written the buffer") {
  Watched files;
  files.write("m.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "data.bin", "byteLength": 36}]})");
  files.open(files.write("a.toml", "version = 1\n[[model]]\npath = 'm.gltf'\n"));
  REQUIRE(files.session->fault());
  fs::rename(files.write("new", std::string(36, '\0')), files / "data.bin");
  CHECK(files.comes([&] { return files.session->document() != nullptr; }));
}

TEST_CASE("a scene file's samples are for its own mode") {
  Watched files;
  files.open(files.write("a.toml", box_scene("1") + "[render]\nspp = 500\n"));
  files.session->choices().request.mode = Mode::path;
  CHECK(files.session->order().request.samples == 500);
  files.session->choices().request.mode = Mode::raster;
  CHECK(files.session->order().request.samples == 4);
}

TEST_CASE("a material edit changes no shape") {
  Watched files;
  files.write("model.obj", kTriangle);
  const std::string start = "version = 1\n[[model]]\npath = 'model.obj'\nmaterial.color = ";
  files.open(files.write("a.toml", start + "[1, 0, 0]"));
  REQUIRE(files.session->document());
  const std::shared_ptr<const Scene> before = files.session->document()->shot.scene;
  files.write("a.toml", start + "[0, 0, 1]");
  REQUIRE(files.gets_color({0, 0, 1}));
  const SceneChanges changes = changes_between(*before, files.scene());
  CHECK(!(changes.shapes || changes.textures || changes.environment));
}

TEST_CASE("a dropped model is opened and framed, and a bad one leaves what was shown") {
  Watched files;
  files.open(files.write("a.toml", box_scene("[1, 0, 0]")));
  const u64 order = files.session->order_number();
  files.session->open(files.write("bad.glb", "nonsense"));
  REQUIRE(files.comes([&] { return files.session->fault().has_value(); }));
  CHECK(count_elements(files.scene(), Topology::triangles) == 12);
  REQUIRE(files.comes([&] { return files.session->order_number() > order; }));
  files.write("a.toml", box_scene("[0, 1, 0]"));
  CHECK(files.gets_color({0, 1, 0}));

  files.session->open(files.write("far.obj", "v 99 0 0\nv 101 0 0\nv 100 2 0\nf 1 2 3\n"));
  REQUIRE(files.comes([&] { return files.session->document()->path == files / "far.obj"; }));
  CHECK(is_near(files.session->navigator().pivot(), {100, 1, 0}, 1));
}

TEST_CASE("a dropped HDR picture becomes the environment") {
  Watched files;
  files.open(files.write("model.obj", kTriangle));
  const std::shared_ptr<const viewer::Document> before = files.session->order().document;
  files.session->open(files.write(
      "sky.HDR", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81"));
  REQUIRE(files.comes([&] { return files.session->document() != before.get(); }));
  const SceneChanges changes = changes_between(*before->shot.scene, files.scene());
  CHECK((changes.environment && !changes.shapes));
}

}  // namespace twinlight::test
