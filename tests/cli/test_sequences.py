"""Animation and turntables."""

import json
import os
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import HEAD_ON, ProgramTest

RECEDING = """
[[model]]
path = "card.gltf"
keyframes = [{ time = 0, translate = [0, 0, 0] }, { time = 2, translate = [0, 0, -4] }]
"""
RISING_LAMP = """
[[light]]
type = "point"
position = [0, 0, 0]
intensity = 3.14159265
keyframes = [{ time = 0, position = [0, 0, 0] }, { time = 2, position = [0, 0, 4] }]
"""


class Sequences(ProgramTest):
    def frames(self, arguments, name="depth"):
        for old in self.folder.glob("out/*"):
            old.unlink()
        self.run_program(f"render {arguments} --spp 1 -o '{name}=out/{{frame:03}}.npy'")
        names = sorted(path.name for path in (self.folder / "out").iterdir())
        self.assertEqual(names, [f"{i:03}.npy" for i in range(len(names))])
        return np.array([self.read(f"out/{name}") for name in names])

    def test_frames_span_the_animation_unless_a_rate_is_given(self):
        (self.folder / "s.toml").write_text(RECEDING)
        for options, depths in (
            ("--frames 4", [2, 3, 4, 5]),
            ("--frames 2 --time 1", [4, 5]),
            ("--fps 1", [2, 4]),
            ("--fps 1 --frames 4", [2, 4, 6, 6]),
            ("", 2 + np.arange(48) / 12),
        ):
            with self.subTest(options):
                assert_allclose(
                    self.frames(f"s.toml {HEAD_ON} --mode raster {options}")[:, 32, 32], depths, 1e-6
                )

    def test_moving_objects_and_lights_count_in_every_mode(self):
        def check(options):
            for text, distance in (RECEDING + RISING_LAMP, 6), ("model.path = 'card.gltf'" + RISING_LAMP, 4):
                (self.folder / "s.toml").write_text(text)
                colors = self.frames(f"s.toml {HEAD_ON} {options} --frames 2", "color")
                assert_allclose(colors[:, 32, 32, 0], [0.5 / 4, 0.5 / distance**2], 0.005)
            (self.folder / "s.toml").write_text(RECEDING)
            assert_allclose(self.frames(f"s.toml {HEAD_ON} {options} --frames 2")[:, 32, 32], [2, 4], 1e-6)

        self.on_every_device_and_mode(check)

    def test_a_turntable_goes_round_once_and_keeps_everything_in_view(self):
        (self.folder / "s.toml").write_text(
            "shape = { type = 'box', size = [6, 1, 1], translate = [9, 0, 0] }"
        )
        ids = self.frames("s.toml --turntable --mode raster --size 64x64", "id")
        self.assertEqual(len(ids), 36)
        self.assertFalse(ids[:, [0, -1]].any() or ids[:, :, [0, -1]].any())
        self.assertTrue(ids[:, :, 8].any())
        self.run_program(
            "render s.toml --turntable --frames 4 --size 1x1 --eye 9,2,5 -o 'camera={frame}.json'"
        )
        eyes = [
            np.array(json.loads((self.folder / f"{i}.json").read_text())["camera_to_world"])[:3, 3]
            for i in range(4)
        ]
        assert_allclose(eyes, [(9, 2, 5), (4, 2, 0), (9, 2, -5), (14, 2, 0)], atol=1e-9)

    def test_a_loop_goes_on_and_a_turntable_follows_the_cameras_target(self):
        (self.folder / "part.toml").write_text(RECEDING)
        (self.folder / "s.toml").write_text("model = { path = 'part.toml', loop = true }")
        assert_allclose(self.frames(f"s.toml {HEAD_ON} --time 5 --frames 2")[:, 32, 32], [4, 2], 1e-6)
        (self.folder / "s.toml").write_text(
            """render = { turntable = true, frames = 4, size = [1, 1] }
               camera.eye = [0, 0, 3]
               shape = [{ type = "box" }, { type = "box", translate = [50, 0, 9] }]"""
        )
        assert_allclose(self.frames("s.toml").ravel(), [2.5] * 4, 1e-5)

    def test_a_view_of_its_own_making_holds_still(self):
        (self.folder / "s.toml").write_text(RECEDING)
        ids = self.frames("s.toml --frames 3 --mode raster --size 64x64", "id")
        self.assertFalse(ids[:, [0, -1]].any() or ids[:, :, [0, -1]].any())
        self.assertGreater(ids[2].nonzero()[1].mean(), ids[0].nonzero()[1].mean() + 10)

    @unittest.skipUnless("TWINLIGHT_DATA" in os.environ, "the fox needs TWINLIGHT_DATA")
    def test_a_frame_of_a_skin_equals_the_picture_of_its_time(self):
        def check(options):
            fox = f"{os.environ['TWINLIGHT_DATA']}/gltf/Fox.glb --animation Run --size 64x64"
            fox += f" --eye 200,60,50 --target 0,40,0 {options}"
            frames = self.frames(f"{fox} --fps 4 --frames 3", "color")
            self.run_program(f"render {fox} --spp 1 --time 0.5 -o still.npy")
            assert_array_equal(frames[2], self.read("still.npy"))
            self.assertFalse(np.array_equal(frames[1], frames[2]))

        self.on_every_device_and_mode(check)
