"""OBJ and MTL files, judged by their pictures."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from support import HEAD_ON, ProgramTest

CARD = """\
mtllib mats/a.mtl
v -1 -1 -1
v 1 -1 -1
v 1 1 -1
v -1 1 -1
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl my paint
f 1/1 2/2 3/3 4/4
"""
KINDS_OF_PICTURE = [
    "a.png RGBA",
    "a.png P",
    "a.jpg RGB",
    "a.jpg CMYK",
    "a.webp RGB",
    "a.tga RGB",
    "a.bmp RGB",
]


class Obj(ProgramTest):
    def save(self, name, content):
        path = self.folder / "model" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_bytes(content.encode())
        else:
            Image.fromarray(np.kron(content, np.ones((8, 8, 1))).astype(np.uint8)).save(path)

    def draw(self, material, name="albedo", obj=CARD, options="--strict"):
        self.save("a.obj", obj)
        self.save("mats/a.mtl", f"newmtl my paint\n{material}\n")
        self.run_program(f"render model/a.obj {HEAD_ON} --mode raster --spp 1 {options} -o {name}=a.npy")
        return self.read("a.npy")

    def test_a_texture_is_found_beside_its_library_and_stands_upright(self):
        self.save("mats/red 1.png", [[(255, 0, 0)], [(0, 0, 255)]])
        for name in "red 1.png", r"C:\art\RED 1.png", '-bm 1 -s 1 1 1 "red 1.png"':
            with self.subTest(name):
                assert_allclose(
                    self.draw(f"Kd 0 0 0\nmap_Kd {name}")[[16, 48], 32], [(1, 0, 0), (0, 0, 1)], atol=1e-6
                )
        assert_allclose(self.draw("map_Kd -o 0 0.5 -s 1 0.25 red 1.png")[40, 32], (1, 0, 0), atol=1e-6)

    def test_every_kind_of_picture_gives_its_colour(self):
        self.save("mats/a.mtl", "")
        picture = Image.new("RGB", (8, 8), (0, 200, 255))
        for name, mode in (ending_and_mode.split() for ending_and_mode in KINDS_OF_PICTURE):
            with self.subTest(name=name, mode=mode):
                picture.convert(mode, palette=Image.Palette.ADAPTIVE).save(
                    self.folder / "model/mats" / name, quality=100
                )
                assert_allclose(self.draw(f"map_Kd {name}")[32, 32], (0, 0.5776, 1), atol=0.02)
        (self.folder / "model/mats/a.hdr").write_bytes(
            b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\0\x40\xc0\x80"
        )
        assert_allclose(self.draw("map_Kd a.hdr")[32, 32], (0, 0.25, 0.75), atol=0.006)

    def test_it_is_the_same_however_an_editor_saved_it(self):
        clean = self.draw("Kd 0.2 0.4 0.6")
        assert_allclose(clean[32, 32], (0.2, 0.4, 0.6), 1e-6)
        for obj in (
            "\ufeff" + CARD.replace("\n", "  # a note\r\n") + "vn -1.#IND00 0 0",
            CARD.replace("\n", "\r"),
            CARD.replace(" -1", "\t-1.0e+0").rstrip(),
            CARD.replace("1/1 2/2 3/3 4/4", "-4/-4 -3/-3 \\\n -2/-2 -1/-1"),
        ):
            assert_array_equal(self.draw("\tkd 0.2 0.4 0.6 # blue\r", obj=obj), clean)

    def test_vertex_colours_are_srgb_and_replace_the_materials(self):
        for obj in CARD.replace(" -1\n", " -1 0 0.7843 1\n"), CARD + "#MRGB " + "ff00c8ff" * 4:
            assert_allclose(self.draw("Kd 0.5 0.5 0.5", obj=obj)[32, 32], (0, 0.5776, 1), atol=1e-3)

    def test_opacity_comes_from_a_number_or_a_map(self):
        self.save("mats/mask.png", [[(0, 0, 0), (255, 255, 255)]])
        for material, alphas in ("d 0.25", 0.25), ("Tr 0.25", 0.75), ("d 0", 1), ("map_d mask.png", (0, 1)):
            with self.subTest(material):
                assert_allclose(self.draw(material, "color")[32, [16, 48], 3], alphas, atol=1e-6)

    def test_a_bump_map_bends_normals_only_if_it_holds_some(self):
        for texel, normal in ((128, 204, 230), (0, 0.6, 0.8)), ((90, 90, 90), (0, 0, 1)):
            self.save("mats/bump.png", [[texel]])
            assert_allclose(self.draw("map_Bump bump.png", "normal")[32, 32], normal, atol=0.01)

    def test_a_smoothing_group_rounds_an_edge(self):
        roof = (
            "v -1 -1 -2\nv 0 -1 -1\nv 0 1 -1\nv -1 1 -2\nv 1 -1 -2\nv 1 1 -2\ns 1\nf 1 2 3 4\n{}\nf 2 5 6 3\n"
        )
        self.assertLess(abs(self.draw("", "normal", roof.format(""))[32, 32, 0]), 0.1)
        self.assertAlmostEqual(self.draw("", "normal", roof.format("s off"))[32, 32, 0], 0.5**0.5, 5)

    def test_triangles_keep_their_numbers_when_materials_take_turns(self):
        strips = [f"v {x} -1 -1\nv {x + 0.4} -1 -1\nv {x + 0.2} 9 -1\n" for x in np.arange(-1, 1, 0.4)]
        faces = [f"usemtl {name}\nf {3 * i + 1} {3 * i + 2} {3 * i + 3}\n" for i, name in enumerate("abbab")]
        self.save("a.obj", "o first\nf 1 1 1\no strips\n" + "".join(strips + faces))
        header = "ply\nformat ascii 1.0\n" + 2 * "comment TextureFile a.png\n" + "element vertex 15\n"
        header += "".join(f"property float {axis}\n" for axis in "xyz") + "element face 5\n"
        header += "property list uchar int vertex_indices\nproperty list uchar float texcoord\n"
        header += "property int texnumber\nend_header\n"
        rows = [
            f"3 {3 * i} {3 * i + 1} {3 * i + 2} 6 0 0 1 0 0 1 {n}\n" for i, n in enumerate([0, 1, 1, 0, 1])
        ]
        self.save("a.ply", header + "".join(strips).replace("v ", "") + "".join(rows))
        self.save("a.png", [[(255, 0, 0)]])

        def check(options):
            for name in ("a.obj", "a.ply"):
                self.run_program(
                    f"render model/{name} {HEAD_ON} {options} -o triangle=t.npy -o material=m.npy"
                )
                assert_array_equal(self.read("t.npy")[60, [6, 19, 32, 45, 58]], [1, 2, 3, 4, 5])
                self.assertLess(self.read("m.npy")[60, 45], self.read("m.npy")[60, 32])

        self.on_every_device_and_mode(check)

    def test_objects_are_named_by_o_or_else_by_g(self):
        for first, second, names in ("o a\ng x", "g y", ["a"]), ("g x", "g y", ["x", "y"]):
            self.save("a.obj", f"v 0 0 0\nv 1 0 0\nv 0 1 0\n{first}\nf 1 2 3\n{second}\nl 1 2 3\n")
            report = self.json_from("info model/a.obj")
            self.assertEqual((report["objects"], report["triangles"], report["lines"]), (names, 1, 2))

    def test_a_long_file_keeps_its_state_and_its_line_numbers(self):
        filler = ("# " + "x" * 997 + "\r\n") * 1100
        head, face = CARD.split("f ")
        obj = head.replace("vt 0 0", filler + "vt 0 0") + filler + "f -4/1 -3/2 \\\r\n -2/3 -1/4\n"
        assert_array_equal(self.draw("Kd 0.2 0.4 0.6", obj=obj), self.draw("Kd 0.2 0.4 0.6"))
        self.save("a.obj", obj + "f 9 " + face)
        self.assert_fails("check model/a.obj", 1, "line 2213: there is no vertex 9")

    def test_survey_coordinates_keep_their_precision(self):
        far = "".join(f"v {9999999.125 + x} {y + 5e6} -1\n" for x, y in ((-0.1, -1), (0.1, -1), (0, 1)))
        self.save("a.obj", far + "v nan 0 0\nf 1 2 3\nf 1 2 4")
        bounds = self.json_from("info model/a.obj")["bounds"]
        assert_allclose(bounds["max"], (9999999.225, 5000001, -1), rtol=0, atol=1e-6)

    def test_what_is_missing_or_broken_is_named(self):
        self.save("a.obj", CARD)
        self.assertIn('"mats/a.mtl": not found', self.run_program("check model/a.obj").stderr)
        self.save("mats/a.mtl", "")
        self.assertIn('material "my paint"', self.run_program("check model/a.obj").stderr)
        self.save("mats/a.mtl", "newmtl my paint # red\nKs 0,5 0,5 0,5")
        self.assertRegex(
            self.run_program("check model/a.obj").stderr, r'\Awarning: .*"a.mtl": line 2: .*\n\Z'
        )
        self.save("mats/a.mtl", "newmtl my paint\nmap_Kd lost.png")
        self.assertIn('"lost.png": not found', self.run_program("check model/a.obj").stderr)
        for old, new, message in (
            ("4/4", "5/4", "line 11: there is no vertex 5"),
            ("4/4", "4/9", "need 9 vt"),
            ("4/4", "4/x", 'line 11: "4/x" is no corner'),
            ("v 1 1", "v 1,5 1", 'line 4: expected a number, got "1,5"'),
            ("v 1 1", "v\u00a01 1", "line 4: "),
        ):
            self.save("a.obj", CARD.replace(old, new))
            self.assert_fails("render model/a.obj -o a.png", 1, message)
