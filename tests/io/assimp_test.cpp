// FBX and COLLADA.
#include <algorithm>

#include "io/write_picture.h"
#include "scene/inspect.h"
#include "scene/pose.h"
#include "scratch.h"
#include "support/data.h"

namespace twinlight::test {
namespace {

constexpr const char* kCollada = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
  <library_images><image id="i"><init_from>file:///C:/My%20Art/SKY.exr</init_from></image></library_images>
  <library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
    <diffuse><color>0.25 0.5 0.75 1</color></diffuse>
  </lambert></technique></profile_COMMON></effect></library_effects>
  <library_materials><material id="m" name="paint"><instance_effect url="#e"/></material></library_materials>
  <library_geometries><geometry id="g"><mesh>
    <source id="p"><float_array id="a" count="12">0 0 0  4 0 0  1 1 1  0 2 6</float_array>
      <technique_common><accessor source="#a" count="4" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
      </accessor></technique_common></source>
    <source id="c"><float_array id="b" count="3">0 0.7843 1</float_array>
      <technique_common><accessor source="#b" count="1" stride="3">
        <param name="R" type="float"/><param name="G" type="float"/><param name="B" type="float"/>
      </accessor></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <polylist count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
      <vcount>4</vcount><p>0 1 2 3</p></polylist>
  </mesh></geometry></library_geometries>
  <library_visual_scenes><visual_scene id="w"><node id="n"><instance_geometry url="#g">
    <bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common></bind_material>
  </instance_geometry></node></visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#w"/></scene>
</COLLADA>)";

}  // namespace

TEST_CASE("COLLADA comes in metres, with +Y up and its colours") {
  const Scratch scratch;
  const Loaded plain(scratch.write("a.dae", kCollada));
  CHECK(count_elements(plain, Topology::triangles) == 2);
  CHECK(is_near(world_bounds(plain).low, {0, 0, -1}));
  CHECK(is_near(world_bounds(plain).high, {2, 3, 0}));
  CHECK(plain.materials.at(0).base_color == Vec4(0.25f, 0.5f, 0.75f, 1));

  const Loaded painted(
      scratch.write("a.dae", replaced(replaced(kCollada, "0 1 2 3<", "0 0 1 0 2 0 3 0<"), "<vcount>",
                                      R"(<input semantic="COLOR" source="#c" offset="1"/><vcount>)")));
  CHECK(is_near(painted.colors.at(0), {0, 0.5776f, 1, 1}, 1e-4));
  CHECK(painted.materials[painted.meshes[0].primitives[0].material].base_color == Vec4(1));
  CHECK_FILE_ERROR(Loaded(scratch.write("a.dae", replaced(kCollada, "0 1 2 3<", "0 1.0 2 3<"))),
                   "line 20: a <p> must");
  CHECK_FILE_ERROR(Loaded(scratch.write("a.dae", std::string_view(kCollada, 600))),
                   "a.dae: assimp cannot read it");
}

TEST_CASE("a texture of floats is found by another machine's path, and keeps its light") {
  const Scratch scratch;
  const Vec3 texel(8, 4 * 0.5776f, 0.2159f);
  const PictureFile sky = {
      scratch / "textures/sky.exr", Encoding::raw, {1, 1, 3, ChannelType::float32, &texel}};
  write_pictures({&sky, 1});
  const auto with_texture = [&](const std::string& key) {
    return Loaded(scratch.write(
        "a.dae", replaced(kCollada, "<diffuse><color>0.25 0.5 0.75 1</color></diffuse>",
                          "<" + key + R"(><texture texture="i" texcoord="uv"/></)" + key + ">")));
  };
  CHECK(with_texture("diffuse").images.at(0)->texels.at(0) == 0xff80ffff);
  const Loaded glowing = with_texture("emission");
  CHECK(glowing.materials[0].emission == Vec3(8));
  CHECK((glowing.images.at(0)->texels.at(0) & 0xffff) == 0x92ff);
}

TEST_CASE("an FBX file has the size and colours of its OBJ twin" * needs_data()) {
  const Loaded fbx(data_file("mesh/blender_279_ball_7400_binary.fbx")),
      obj(data_file("mesh/blender_279_ball_0_obj.obj"));
  CHECK(is_near(world_bounds(fbx).high, world_bounds(obj).high, 1e-5));
  for (size_t i = 0; i < obj.materials.size(); ++i) {
    const auto twin =
        std::ranges::find(fbx.material_names, obj.material_names[i]) - fbx.material_names.begin();
    // The FBX file has a diffuse factor too.
    CHECK(is_near(Vec3(fbx.materials.at(twin).base_color), 0.8f * Vec3(obj.materials[i].base_color), 1e-4));
  }
}

TEST_CASE("an FBX file's axes and unit count" * needs_data()) {
  const fs::path path = data_file("mesh/maya_instanced_pivots_7700_ascii.fbx");
  std::string text = replaced(content_of(path), R"("UpAxis", "int", "Integer", "",1)",
                              R"("UpAxis", "int", "Integer", "",2)");
  text = replaced(text, R"("FrontAxis", "int", "Integer", "",2)", R"("FrontAxis", "int", "Integer", "",1)");
  text = replaced(text, R"("FrontAxisSign", "int", "Integer", "",1)",
                  R"("FrontAxisSign", "int", "Integer", "",-1)");
  text = replaced(text, R"("UnitScaleFactor", "double", "Number", "",1)",
                  R"("UnitScaleFactor", "double", "Number", "",100)");
  const Bounds stored = world_bounds(Loaded(path)),
               turned = world_bounds(Loaded(Scratch().write("a.fbx", text)));
  CHECK(is_near(turned.high, 100.0 * DVec3(stored.high.x, stored.high.z, -stored.low.y)));
}

TEST_CASE("an FBX skin follows its clip, and embedded textures are read" * needs_data()) {
  const fs::path path = data_file("mesh/blender_279_sausage_7400_binary.fbx");
  // This clip holds the pose in which the mesh is stored.
  CHECK(is_near(world_bounds(Loaded(path, {.animations = {"Skeleton|Base"}})).high, {1, 6, 0.9375}, 1e-4));
  Loaded sausage(path, {.animations = {"Skeleton|Wiggle"}});
  const Bounds before = world_bounds(sausage);
  pose(sausage, duration_of(sausage.rig) / 3);
  CHECK(!is_near(before.high, world_bounds(sausage).high, 1));
  const Loaded box(data_file("mesh/blender_293_embedded_textures_7400_binary.fbx"));
  CHECK((box.warnings.empty() && box.materials.at(0).base_color_texture.texture != kNone));
}

}  // namespace twinlight::test
