"""twinlight.render against the command."""

import io
import os
import pickle
import re
from pathlib import Path

import numpy as np
import twinlight
from PIL import Image
from stage import HEAD_ON, PythonTest, on_every_device
from support import MODES, REPOSITORY, card, gltf

PASSES = [
    "color",
    "depth",
    "distance",
    "normal",
    "normal_camera",
    "position",
    "albedo",
    "id",
    "material",
    "triangle",
]


class RenderTest(PythonTest):
    @on_every_device
    def test_every_pass_is_the_commands(self, device):
        model = REPOSITORY / "assets/vase.glb"
        for mode in MODES:
            outputs = " ".join(f"-o {name}={name}.npy" for name in PASSES)
            self.run_program(
                f"render {model} --device {device} --mode {mode} --size 40x30 --spp 3 -o shown.png {outputs}"
            )
            frame = twinlight.render(model, device=device, mode=mode, size=(40, 30), spp=3, passes=PASSES)
            for name in PASSES:
                np.testing.assert_array_equal(frame[name], self.read(f"{name}.npy"), strict=True)
            frame.save("saved.png")
            self.assertEqual(Path("saved.png").read_bytes(), Path("shown.png").read_bytes())

    def test_a_models_own_lights_are_metered_as_the_command_does(self):
        self.write("bright.gltf", gltf(card(), sun=1000))
        self.assertIn("chose --exposure", self.run_program("render bright.gltf --size 16x16 -o a.png").stderr)
        scene = twinlight.Scene("bright.gltf", size="16x16", device="cpu")
        for frame in (twinlight.render("bright.gltf", size="16x16"), scene.render(), scene.render()):
            np.testing.assert_array_equal(frame["display"], self.read("a.png"))

    @on_every_device
    def test_sequences_and_moments_are_the_commands(self, device):
        orrery, options = (
            REPOSITORY / "scenes/orrery.toml",
            {"mode": "raster", "size": "32x24", "device": device},
        )
        command = f"render {orrery} --mode raster --size 32x24 --device {device} -o depth={{frame}}.npy"
        scene = twinlight.Scene(orrery, **options)
        for flags, keywords in (("--turntable", {"turntable": True}), ("--fps 2", {"fps": 2})):
            self.run_program(f"{command} --frames 3 {flags}")
            expected = [self.read(f"{frame}.npy") for frame in range(3)]
            for _ in range(2):
                np.testing.assert_array_equal(
                    scene.render(passes="depth", frames=3, **keywords)["depth"], expected
                )
        for frame, time in ((1, 0.5), (0, None)):
            np.testing.assert_array_equal(scene.render(passes="depth", time=time)["depth"], expected[frame])
        self.assertTrue((expected[0] != expected[1]).any())

    def test_keywords_are_the_commands_options(self):
        flags = re.findall(r"^  --([a-z-]+)", self.run_program("render --help").stdout, re.MULTILINE)
        self.assertEqual([flag.replace("-", "_") for flag in flags], list(twinlight.Options.__annotations__))

    def test_values_may_be_numpys(self):
        given = {"size": np.array([64, 64]), "eye": np.zeros(3, np.float32), "target": [0, np.int64(0), -1.0]}
        frame = twinlight.render(
            "card.gltf", passes=["depth"], fov_y=np.float32(90), shadows=np.False_, **given
        )
        self.assertEqual((np.asarray(frame["depth"]) == 2).sum(), 32 * 32)
        np.testing.assert_allclose(frame.intrinsics, [[32, 0, 31.5], [0, 32, 31.5], [0, 0, 1]])
        np.testing.assert_allclose(frame.camera_to_world, np.eye(4))

    def test_errors_have_the_commands_words(self):
        Path("broken.toml").write_text("[render]\nspp = 'many'\n")
        for source, keywords, flags, code, kind in (
            ("absent.glb", {}, "", 1, twinlight.FileError),
            ("broken.toml", {}, "", 1, twinlight.FileError),
            ("card.gltf", {"mode": "fast"}, "--mode fast", 2, twinlight.UsageError),
            ("card.gltf", {"size": (0, 5)}, "--size 0x5", 2, twinlight.UsageError),
            (
                "card.gltf",
                {"fov_y": 9, "ortho_height": 1},
                "--fov-y 9 --ortho-height 1",
                2,
                twinlight.UsageError,
            ),
            ("card.gltf", {"device": "cuda:99"}, "--device cuda:99", 3, twinlight.DeviceError),
        ):
            with self.subTest(source=source, flags=flags), self.assertRaises(kind) as caught:
                twinlight.render(source, **keywords)
            self.assertIn(
                str(caught.exception), self.run_program(f"render {source} -o a.png {flags}", code).stderr
            )

    def test_cameras_exclude_an_eye(self):
        cameras = twinlight.Cameras.opengl(camera_to_world=np.eye(4))
        with self.assertRaisesRegex(twinlight.UsageError, "--eye cannot be given with cameras"):
            twinlight.render("card.gltf", cameras=cameras, eye=(0, 0, 1))

    def test_unknown_names_are_refused(self):
        with self.assertRaisesRegex(twinlight.UsageError, "there is no option --samples"):
            twinlight.render("card.gltf", samples=4)
        with self.assertRaisesRegex(twinlight.UsageError, "no pass 'rgb'; expected one of display, color"):
            twinlight.render("card.gltf", passes=["rgb"])
        with self.assertRaisesRegex(KeyError, "no pass 'depth', but id"):
            twinlight.render("card.gltf", passes=["id"], size=(4, 4))["depth"]

    def test_a_name_need_not_be_utf8(self):
        name = os.fsdecode(b"caf\xe9.gltf")
        with self.assertRaisesRegex(twinlight.FileError, "caf\ufffd.gltf"):
            twinlight.render(name)
        self.write(name, gltf(card()))
        self.assertEqual(twinlight.render(name, passes="id", **HEAD_ON)["id"].max(), 1)

    def test_a_warning_points_at_the_caller(self):
        away = {**HEAD_ON, "target": (0, 0, 1), "mode": "raster"}
        with self.assertWarnsRegex(twinlight.RenderWarning, "nothing is in view") as caught:
            twinlight.render("card.gltf", **away)
        self.assertEqual(caught.filename, __file__)
        with self.assertRaisesRegex(twinlight.FileError, "nothing is in view"):
            twinlight.render("card.gltf", strict=True, **away)

    @on_every_device
    def test_a_frame_shows_itself_in_a_notebook(self, device):
        frame = twinlight.render(
            "card.gltf", mode="raster", device=device, passes=["color", "depth"], **HEAD_ON
        )
        np.testing.assert_array_equal(Image.open(io.BytesIO(frame._repr_png_())), frame["display"])
        depth = twinlight.render("card.gltf", device=device, passes=["depth"], **HEAD_ON)
        self.assertIsNone(depth._repr_png_())
        shown = Image.open(io.BytesIO(depth._repr_jpeg_()))
        self.assertNotEqual(shown.getpixel((32, 32)), shown.getpixel((0, 0)))

    @on_every_device
    def test_results_act_as_numpy_arrays(self, device):
        frame = twinlight.render(
            "card.gltf", mode="raster", device=device, passes=["color", "depth"], **HEAD_ON
        )
        depth = frame["depth"]
        self.assertEqual((depth.shape, depth.dtype, len(depth)), ((64, 64), np.float32, 64))
        self.assertEqual((depth[32, 32], depth.max(), (depth > 0).sum(), np.mean(depth * 2)), (2, 2, 1024, 1))
        self.assertEqual(Image.fromarray(frame["display"]).size, (64, 64))
        restored = pickle.loads(pickle.dumps(frame))
        self.assert_same(restored, frame)
        self.assertEqual(restored._repr_png_(), frame._repr_png_())
