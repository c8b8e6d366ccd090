"""Models that name files which are theirs, and files which are not."""

import os

from made_files import TRIANGLE_OBJ, FilesTest, collada, model, png, textured


class Reach(FilesTest):
    """The model lies in pack/model, and private/ is not its own."""

    def setUp(self):
        super().setUp()
        self.picture = png(1, 1)
        for name in ("private/p.png", "pack/other/p.png", "pack/p.png", "pack/model2/p.png"):
            self.put(name, self.picture)
        self.home = self.folder / "pack/model"
        self.home.mkdir()

    def models_naming(self, name):
        self.put("pack/model/a.mtl", f"newmtl m\nmap_Kd {name}")
        yield self.put("pack/model/a.obj", f"mtllib a.mtl\n{TRIANGLE_OBJ}usemtl m\nf 1/1 2/1 3/1")
        yield self.put("pack/model/a.gltf", textured([name]))
        properties = "".join(f"property float {c}\n" for c in "xyzuv")
        ply = f"ply\nformat ascii 1.0\ncomment TextureFile {name}\nelement vertex 1\n{properties}end_header\n"
        yield self.put("pack/model/a.ply", ply + "0 0 0 0 0")
        libraries = f"""<library_images><image id="i"><init_from>{name}</init_from></image></library_images>
            <library_effects><effect id="e"><profile_COMMON><technique><lambert><diffuse>
            <texture texture="i" texcoord="t"/></diffuse></lambert></technique></profile_COMMON></effect>
            </library_effects><library_materials><material id="m"><instance_effect url="#e"/></material>
            </library_materials>"""
        yield self.put("pack/model/a.dae", collada('<node id="n0"/>', libraries))

    def check(self, name, is_read, environment=None):
        for path in self.models_naming(name):
            with self.subTest(name=name, model=path):
                warnings = self.run_program(f"info {path}", environment=environment).stderr
                self.assertEqual("drawing without this texture" not in warnings, is_read, warnings)

    def test_pictures_from_elsewhere_are_not_read(self):
        secret = self.folder / "private/p.png"
        (self.home / "link.png").symlink_to(secret)
        (self.home / "door").symlink_to(secret.parent)
        (self.folder / "pack/textures").symlink_to(secret.parent)
        os.mkfifo(self.home / "pipe.png")
        ways = [
            "../../private/p.png",
            "..\\..\\PRIVATE\\p.png",
            "../other/p.png",
            "../p.png",
            "../model2/p.png",
        ]
        ways += [str(secret), secret.as_uri(), "link.png", "door/p.png", "../textures/p.png", "pipe.png"]
        for name in ways:
            self.check(name, is_read=False)

    def test_ordinary_layouts_are_read(self):
        self.put("sourceimages/far.png", self.picture), self.put("pack/Textures_4K/k.png", self.picture)
        self.put("pack/materials/textures/bare.png", self.picture)
        for name in ("../../sourceimages/far.png", "..\\Textures_4K\\k.png", "bare.png"):
            self.check(name, is_read=True)
        for name in ("pack/textures/t.png", "pack/Maps/wood/m.png", "pack/model/skins/s.png"):
            self.put(name, self.picture)
        (self.home / "link.png").symlink_to("skins/s.png")
        for name in (
            "../textures/t.png",
            "../maps/wood/m.png",
            "C:\\work\\t.png",
            "/home/artist/skins/s.png",
            "link.png",
        ):
            self.check(name, is_read=True)

    def test_buffers_and_libraries_from_elsewhere_are_not_read(self):
        secret = self.folder / self.put("private/key", bytes(72))
        for uri in (str(secret), "../../private/key", "..%2F..%2Fprivate/key"):
            document = model()
            document["buffers"][0]["uri"] = uri
            self.assert_fails(
                f"info {self.put('pack/model/a.gltf', document)}", 1, "outside the model's folder"
            )
        self.put("private/a.mtl", "newmtl m\nKd 1 0 0")
        path = self.put("pack/model/a.obj", f"mtllib ../../private/a.mtl\n{TRIANGLE_OBJ}usemtl m\nf 1 2 3")
        self.assertRegex(self.run_program(f"info {path}").stderr, "TWINLIGHT_ASSET_ROOT.*its materials grey")

    def test_a_namesake_does_not_take_the_place_of_what_is_out_of_reach(self):
        self.put("pack/model/p.png", self.picture)
        self.check("../../private/p.png", is_read=False)
        for name in ("pack/model/m.bin", "pack/common/m.bin", "pack/materials/m.bin"):
            self.put(name, bytes(72))
        for uri in ("../common/m.bin", "../materials/m.bin"):
            document = model()
            document["buffers"][0]["uri"] = uri
            self.assert_fails(f"info {self.put('pack/model/a.gltf', document)}", 1, "TWINLIGHT_ASSET_ROOT")

    def test_a_farm_of_links_keeps_the_folders_beside_its_models(self):
        self.put("store/images/a.png", self.picture)
        (self.folder / "pack/images").symlink_to(self.folder / "store/images")
        (self.home / "a.gltf").symlink_to(
            self.folder / self.put("store/m/a.gltf", textured(["../images/a.png"]))
        )
        self.assertEqual(self.run_program("info pack/model/a.gltf").stderr, "")

    def test_the_user_may_name_anything(self):
        for name in ("../../private/p.png", str(self.folder / "private/p.png")):
            self.check(name, is_read=True, environment={"TWINLIGHT_ASSET_ROOT": "private"})
        self.put("pack/model/a.toml", "[[shape]]\ntype = 'box'\nmaterial.color.image = '../../private/p.png'")
        self.assertEqual(self.run_program("info pack/model/a.toml").stderr, "")

    def test_a_model_and_its_picture_may_be_links_into_one_store(self):
        (self.home / "a.gltf").symlink_to(self.folder / self.put("store/1", textured(["a.png"])))
        (self.home / "a.png").symlink_to(self.folder / self.put("store/2", self.picture))
        self.assertEqual(self.run_program("info pack/model/a.gltf").stderr, "")
