"""The cameras, the mesh and the pictures of a dataset describe one world."""

import json
import math
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import numpy as np
from batch_support import QUICK, BatchTest, box, cast, rays_of, read_mesh, steps
from PIL import Image
from support import GREY, card, gltf, triangulated

FILMIC = ([0.01, 0.03, 0.1, 0.18, 0.5, 1, 2, 4], [26, 52, 99, 128, 177, 206, 228, 242])


class GeometryTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.write("steps.gltf", steps())

    def assert_depth_lies_on_mesh(self, folder, frames, read_depth, tolerance):
        triangles = read_mesh(self.folder / folder / "mesh.ply")
        for frame in frames:
            depth = read_depth(frame)
            expected = cast(*rays_of(frame, depth.shape[1], depth.shape[0]), triangles)
            self.assertGreater((expected > 0).sum(), 100)
            # A pixel's centre may lie within rounding of an outline.
            self.assertLessEqual((abs(depth - expected) > tolerance).sum(), 2)

    def test_depth_through_the_cameras_lies_on_the_mesh(self):
        def check(options):
            self.run_program(
                f"batch steps.gltf -o out --views 6 --size 48x48 --spp 1 --passes color,depth {options}"
            )
            frames = self.frames("out/steps/transforms.json")
            self.assertEqual([frame["file_path"] for frame in frames], [f"00{i}.png" for i in range(6)])
            self.assert_depth_lies_on_mesh(
                "out/steps", frames, lambda frame: self.read("out/steps/" + frame["depth_file_path"]), 1e-3
            )
            covered = self.read("out/steps/003.png")[..., 3] > 0
            np.testing.assert_array_equal(covered, self.read("out/steps/003_depth.npy") > 0)
            self.remove("out")

        self.on_every_device_and_mode(check)

    def test_nerfstudio_has_millimetres_and_centres_at_a_half(self):
        self.run_program(
            "batch steps.gltf -o out --layout nerfstudio --mode raster --views 5 --size 64x40"
            " --intrinsics 70,60,29,21.5 --passes depth,color"
        )
        frames = self.frames("out/steps/transforms.json")
        self.assertEqual(
            [frames[0][key] for key in ("fl_x", "fl_y", "cx", "cy", "w", "h")], [70, 60, 29.5, 22, 64, 40]
        )
        self.assertEqual(self.read("out/steps/" + frames[4]["file_path"]).shape, (40, 64, 4))
        self.assert_depth_lies_on_mesh(
            "out/steps",
            frames,
            lambda frame: self.read("out/steps/" + frame["depth_file_path"]) / 1000,
            1.5e-3,
        )

    def test_nerf_has_three_sets_within_its_depths(self):
        for views, counts in ((3, [1, 1, 1]), (31, [25, 3, 3])):
            self.run_program(
                f"batch steps.gltf -o {views} --layout nerf --mode raster --views {views}"
                " --size 48x48 --passes color,depth"
            )
            sets = [self.frames(f"{views}/steps/transforms_{name}.json") for name in ("train", "val", "test")]
            self.assertEqual([len(frames) for frames in sets], counts)
            self.assertEqual(
                [frames[0]["file_path"] for frames in sets], ["./train/r_0", "./val/r_0", "./test/r_0"]
            )
        self.assertFalse((self.folder / "31/steps/transforms.json").exists())
        self.assertIn(
            "camera_angle_x", json.loads((self.folder / "31/steps/transforms_val.json").read_text())
        )
        frames = [frame for frames in sets for frame in frames]
        self.assert_depth_lies_on_mesh(
            "31/steps", frames, lambda frame: self.read("31/steps/" + frame["depth_file_path"]), 1e-3
        )
        for frame in frames:
            depth = self.read("31/steps/" + frame["depth_file_path"])
            self.assertTrue(2 < depth[depth > 0].min() < depth.max() < 6)
            alpha = self.read(f"31/steps/{frame['file_path']}.png")[..., 3]
            self.assertEqual(alpha.sum(), alpha[1:-1, 1:-1].sum())

    def test_positions_and_normals_are_in_the_cameras_world(self):
        self.run_program(f"batch steps.gltf -o out {QUICK} --passes depth,position,normal,normal_camera")
        frame = self.frames("out/steps/transforms.json")[1]
        depth, position, normal, normal_camera = (
            self.read(f"out/steps/001_{name}.npy")
            for name in ("depth", "position", "normal", "normal_camera")
        )
        eye, rays = rays_of(frame, 24, 24)
        hit = depth > 0
        np.testing.assert_allclose(position[hit], (eye + rays * depth[..., None])[hit], atol=1e-4)
        np.testing.assert_allclose(
            normal, normal_camera @ np.array(frame["transform_matrix"])[:3, :3].T, atol=1e-4
        )
        self.assertTrue(((normal * rays).sum(axis=-1)[hit] < 0).all())

    def test_a_depth_png_of_trellis_spans_its_range(self):
        self.run_program(
            "batch steps.gltf -o out --mode raster --views 3 --size 48x48 --passes color,depth.png"
        )

        def read_depth(frame):
            share = self.read("out/steps/" + frame["depth_file_path"]) / 65535
            self.assertAlmostEqual(frame["depth"]["min"], 2 - math.sqrt(3) / 2)
            return np.where(share < 1, frame["depth"]["min"] + share * math.sqrt(3), 0)

        self.assert_depth_lies_on_mesh(
            "out/steps", self.frames("out/steps/transforms.json"), read_depth, 1e-3
        )

    def test_two_roots_are_normalised_as_one(self):
        document = gltf(box())
        document["nodes"].append({"mesh": 0, "translation": [3, 2, 0], "scale": [-1, 1, 1]})
        document["scenes"] = [{"nodes": [0, 1]}]
        self.write("two.gltf", document)
        self.run_program(f"batch two.gltf -o out {QUICK}")
        frame = self.frames("out/two/transforms.json")[0]
        self.assertEqual((frame["scale"], frame["offset"]), (0.25, [-0.375, 0, -0.25]))
        self.assertEqual(frame["aabb"], [[-0.5] * 3, [0.5] * 3])
        triangles = read_mesh(self.folder / "out/two/mesh.ply")
        np.testing.assert_array_equal(triangles.max(axis=(0, 1)), [0.5, 0.125, 0.375])
        np.testing.assert_array_equal(triangles.min(axis=(0, 1)), [-0.5, -0.125, -0.375])
        # The mirrored one still faces out.
        self.assertAlmostEqual(np.linalg.det(triangles).sum() / 6, 2 * 0.25**3)

    def test_only_trellis_takes_the_corners_of_a_turned_box(self):
        document = gltf([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)])
        document["nodes"][0]["rotation"] = [0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8)]
        self.write("turned.gltf", document)
        for layout, longest in (("trellis", 2 * math.sqrt(2)), ("nerfstudio", math.sqrt(2))):
            self.run_program(f"batch turned.gltf -o {layout} {QUICK} --two-sided --layout {layout}")
            self.assertAlmostEqual(
                self.frames(f"{layout}/turned/transforms.json")[0]["scale"], 1 / longest, 6
            )

    def test_each_format_stands_as_in_blender(self):
        corners = triangulated(box((7, 8, 9), (1, 2, 4)))
        faces = np.arange(len(corners)).reshape(-1, 3) + 1
        (self.folder / "a.obj").write_text(
            "".join([f"v {x} {y} {z}\n" for x, y, z in corners] + [f"f {a} {b} {c}\n" for a, b, c in faces])
        )
        records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("more", "<u2")])
        records["corners"] = corners.reshape(-1, 3, 3)
        (self.folder / "b.stl").write_bytes(bytes(80) + len(faces).to_bytes(4, "little") + records.tobytes())
        turned, unturned = np.c_[corners[:, 0], -corners[:, 2], corners[:, 1]], corners
        for number, (model, expected) in enumerate(
            (
                ("a.obj", turned),
                ("b.stl", unturned),
                ("b.stl --up 0,1,0", turned),
                ("a.obj --up 0,0,1", unturned),
            )
        ):
            self.run_program(f"batch {model} -o {number} {QUICK}")
            frame = self.frames(f"{number}/{model[0]}/transforms.json")[0]
            written = read_mesh(self.folder / f"{number}/{model[0]}/mesh.ply").reshape(-1, 3)
            np.testing.assert_allclose(written, expected * frame["scale"] + frame["offset"], atol=1e-6)


class CameraTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.add_models("a.gltf", "b.gltf")

    def test_trellis_views_follow_its_sequence(self):
        self.run_program("batch a.gltf b.gltf -o out --mode raster --size 8x8")
        shifts = []
        for name in "ab":
            frames, eyes = (
                self.frames(f"out/{name}/transforms.json"),
                self.eyes(f"out/{name}/transforms.json"),
            )
            t = np.where(eyes[:, 2] < 0, eyes[:, 2] / 2 + 1, 3 * eyes[:, 2] / 2 + 1) / 4
            mirrored = [int(f"{i:08b}"[::-1], 2) / 256 for i in range(150)]
            own = np.c_[
                t * 150 - np.arange(150), (np.arctan2(eyes[:, 1], eyes[:, 0]) / math.tau - mirrored) % 1
            ]
            self.assertLess(np.ptp(own, axis=0).max(), 1e-9)
            self.assertTrue(0 <= own[0, 0] < 1)
            shifts.append(own[0])
            matrices = np.array([frame["transform_matrix"] for frame in frames])
            np.testing.assert_allclose(matrices[:, :3, 2] * 2, eyes, atol=1e-12)
            np.testing.assert_allclose(matrices[:, 2, 0], 0, atol=1e-12)
            self.assertTrue((matrices[:, 2, 1] > 0).all())
            self.assertAlmostEqual(frames[9]["camera_angle_x"], math.radians(40))
        self.assertGreater(abs(shifts[0] - shifts[1]).min(), 1e-3)

    def test_the_second_set_varies_its_field_of_view(self):
        self.run_program("batch a.gltf -o default --layout trellis-cond --mode raster --spp 1")
        self.assertEqual(len(self.frames("default/a/transforms.json")), 24)
        self.assertEqual(self.read("default/a/023.png").shape, (1024, 1024, 4))
        self.assertFalse((self.folder / "default/a/mesh.ply").exists())
        self.run_program("batch a.gltf -o out --layout trellis-cond --mode raster --size 8x8 --views 1000")
        angles = np.array([frame["camera_angle_x"] for frame in self.frames("out/a/transforms.json")])
        radii = np.linalg.norm(self.eyes("out/a/transforms.json"), axis=1)
        np.testing.assert_allclose(angles, 2 * np.arcsin(math.sqrt(3) / 2 / radii))
        even = np.linspace(*np.sin(np.radians([5, 35])) ** 2 / 0.75, 1000)
        np.testing.assert_allclose(np.sort(radii**-2), even, atol=0.06 * even[-1])

    def test_patterns(self):
        def eyes_of(options):
            self.run_program(f"batch a.gltf -o out --mode raster --size 8x8 --radius 3 {options}")
            eyes = self.eyes("out/a/transforms.json") / 3
            self.remove("out")
            return eyes

        root = math.sqrt(0.75)
        np.testing.assert_allclose(
            eyes_of("--cameras ring --views 4 --elevation 30"),
            [(0, -root, 0.5), (root, 0, 0.5), (0, root, 0.5), (-root, 0, 0.5)],
            atol=1e-9,
        )
        spiral = eyes_of("--cameras spiral --views 100")
        gaps = np.arccos(np.sort(spiral @ spiral.T)[:, -2]) / math.sqrt(4 * math.pi / 100)
        self.assertTrue(0.85 < gaps.min() < gaps.max() < 1.05)
        drawn = eyes_of("--cameras random --views 500 --elevation 0,30")
        np.testing.assert_allclose(np.sort(drawn[:, 2]), np.linspace(0, 0.5, 500), atol=0.04)
        self.assertLess(abs(drawn[:, :2].mean(axis=0)).max(), 0.12)
        np.testing.assert_array_equal(eyes_of("--cameras random --views 500 --elevation 0,30"), drawn)
        self.assertGreater(
            abs(eyes_of("--cameras random --views 500 --elevation 0,30 --seed 1") - drawn).max(), 1
        )

    def test_its_own_cameras_give_the_same_pictures(self):
        for layout, options in (("trellis-cond", "--size 24x24"), ("nerfstudio", "")):
            lens = "--size 40x24 --intrinsics 50,45,17,12" if layout == "nerfstudio" else options
            common = f"a.gltf --mode raster --passes depth.png --layout {layout}"
            self.run_program(f"batch {common} -o first {lens} --views 4")
            self.run_program(f"batch {common} -o second {options} --cameras first/a/transforms.json")
            for frame in self.frames("first/a/transforms.json"):
                first, second = (self.read(f"{run}/a/{frame['file_path']}") for run in ("first", "second"))
                np.testing.assert_allclose(first, second, atol=1)
            self.remove("first")
            self.remove("second")

    def test_cameras_that_cannot_be_rendered_or_stated_are_refused(self):
        frame = {"transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 3], [0, 0, 0, 1]]}
        lens = {"fl_x": 30, "fl_y": 30, "cx": 10, "cy": 16, "w": 32, "h": 32}
        for document, code, naming in (
            ({"frames": [frame]}, 1, "frames[0]: 'camera_angle_x' is missing"),
            ({"frames": [frame], "camera_angle_x": 40}, 1, "radians"),
            ({"frames": [frame, {"transform_matrix": (2 * np.eye(4)).tolist()}], **lens}, 1, "frames[1]"),
            ({"frames": [frame], **lens, "k1": 0.1}, 1, "distortion"),
            ({"frames": [frame], **lens}, 2, "--layout nerfstudio"),
            ({"frames": [3]}, 1, "frames[0]"),
            ([], 1, "'frames' is missing"),
        ):
            self.write("views.json", document)
            self.assert_fails("batch a.gltf -o out --cameras views.json", code, naming)


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.pictures, self.text = [], ""

    def handle_starttag(self, tag, attrs):
        if tag == "img":
            self.pictures.append(unquote(urlsplit(dict(attrs)["src"]).path))

    def handle_data(self, data):
        self.text += data


class LookTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.write("floor.gltf", gltf([(x, 0, -y) for x, y, _ in card()]))
        above, below = np.diag([1.0, 1, 1, 1]), np.diag([1.0, -1, -1, 1])
        above[2, 3], below[2, 3] = 2, -2
        self.write(
            "views.json",
            {"camera_angle_x": 0.1, "frames": [{"transform_matrix": m.tolist()} for m in (above, below)]},
        )

    def test_grey_reads_as_in_the_script_of_trellis(self):
        """Blender gives 1.54 facing up, and 0.025 on the back of this one-sided floor."""
        for mode in ("raster", "path --spp 256"):
            common = f"batch floor.gltf --cameras views.json --size 8x8 --mode {mode}"
            self.run_program(f"{common} -o linear --passes color.npy")
            self.run_program(f"{common} -o shown")
            for view, expected in enumerate((1.54, 0.025)):
                self.assertAlmostEqual(
                    self.read(f"linear/floor/00{view}.npy")[..., :3].mean() / expected, 1, delta=0.03
                )
                shown = np.interp(math.log(expected), np.log(FILMIC[0]), FILMIC[1])
                self.assertAlmostEqual(self.read(f"shown/floor/00{view}.png")[..., :3].mean(), shown, delta=2)
            self.remove("linear")
            self.remove("shown")

    def test_an_asset_loses_its_lights_and_keeps_a_clear_background(self):
        self.write("plain.gltf", gltf(box()))
        self.write("sunny.gltf", gltf(box(), sun=100))
        self.run_program(f"batch plain.gltf sunny.gltf -o out {QUICK} --cameras ring --env 1,1,1")
        picture = self.read("out/plain/000.png")
        np.testing.assert_array_equal(picture, self.read("out/sunny/000.png"))
        self.assertEqual(picture[0, 0].tolist(), [0, 0, 0, 0])

    def test_each_asset_draws_an_environment_from_a_folder(self):
        (self.folder / "skies").mkdir()
        (self.folder / "in").mkdir()
        for name, exponent in (("dim.hdr", 128), ("bright.hdr", 130)):
            (self.folder / "skies" / name).write_bytes(
                b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([128, 128, 128, exponent]) * 8
            )
        for number in range(12):
            self.write(f"in/{number}.gltf", gltf(box()))
        self.run_program(f"batch in -o out {QUICK} --env skies --passes color.exr,albedo")
        self.run_program(f"batch in -o linear {QUICK} --env skies --passes color.npy")
        chosen = [self.frames(f"out/{number}/transforms.json")[0]["environment"] for number in range(12)]
        self.assertEqual(set(chosen), {"dim.hdr", "bright.hdr"})
        for number, name in enumerate(chosen):
            self.assertAlmostEqual(
                self.read(f"linear/{number}/000.npy")[12, 12, 0], 0.25 if name == "dim.hdr" else 1, delta=0.02
            )
        self.run_program("diff out/0/001.exr linear/0/001.npy --threshold 0.001")

    def test_tinted_glass_looks_the_same_at_any_size(self):
        for name, side in (("small", 0.01), ("large", 100)):
            volume = {
                "thicknessFactor": side,
                "attenuationDistance": side,
                "attenuationColor": [0.9, 0.3, 0.1],
            }
            extensions = {
                "KHR_materials_transmission": {"transmissionFactor": 1},
                "KHR_materials_volume": volume,
            }
            glass = {
                **GREY,
                "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
                "extensions": extensions,
            }
            self.write(f"{name}.gltf", gltf(box(size=(side,) * 3), material=glass))
        self.run_program(
            "batch small.gltf large.gltf -o out --cameras views.json --size 8x8"
            " --env 1,1,1 --passes color.npy"
        )
        # What the front reflects, and what passes both faces after any number of reflections between them.
        tint = np.array([0.9, 0.3, 0.1])
        expected = 0.04 + 0.96**2 * tint / (1 - 0.04 * tint)
        for name in ("small", "large"):
            np.testing.assert_allclose(
                self.read(f"out/{name}/000.npy").mean(axis=(0, 1))[:3], expected, rtol=0.03
            )

    def test_a_contact_sheet_shows_pictures_and_keeps_text_as_text(self):
        name = '<img src=x> "a" #1 & é'
        self.add_models(f"in/{name}.gltf")
        (self.folder / "in/<script>.gltf").write_text("{")
        self.run_program(f"batch in -o out {QUICK} --contact-sheet", 4)
        page = Page()
        page.feed((self.folder / "out/index.html").read_text())
        self.assertEqual(page.pictures, [f"{name}/00{view}.png" for view in range(3)])
        for picture in page.pictures:
            Image.open(self.folder / "out" / picture).verify()
        self.assertIn("in/<script>.gltf: the JSON is broken", page.text)
