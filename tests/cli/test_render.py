import json
import os
import pty
import signal
import subprocess

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import HEAD_ON, REPOSITORY, ProgramTest, card, devices, gltf

CARD = np.s_[16:48, 16:48]  # where card.gltf lies, seen HEAD_ON


class Passes(ProgramTest):
    def test_one_render_gives_every_pass(self):
        column, row = np.meshgrid(np.arange(16, 48), np.arange(16, 48))
        position = np.stack([(column - 31.5) / 16, (31.5 - row) / 16, np.full(row.shape, -2)], axis=-1)
        expected = {
            "color": ((64, 64, 4), np.float32, (0.5, 0.5, 0.5, 1)),
            "depth": ((64, 64), np.float32, 2),
            "distance": ((64, 64), np.float32, np.linalg.norm(position, axis=-1)),
            "normal": ((64, 64, 3), np.float32, (0, 0, 1)),
            "normal_camera": ((64, 64, 3), np.float32, (0, 0, 1)),
            "position": ((64, 64, 3), np.float32, position),
            "albedo": ((64, 64, 3), np.float32, 0.5),
            "id": ((64, 64), np.uint32, 1),
            "material": ((64, 64), np.uint32, 1),
        }
        self.write("lit.gltf", gltf(card(), sun=np.pi))
        outputs = " ".join(f"-o {name}={name}.npy" for name in [*expected, "triangle"])

        def check(options):
            self.assertEqual(self.run_program(f"render lit.gltf {HEAD_ON} {options} {outputs}").stdout, "")
            for name, (shape, dtype, value) in expected.items():
                values = self.read(f"{name}.npy")
                self.assertEqual((values.shape, values.dtype), (shape, dtype), name)
                assert_allclose(
                    values[CARD], np.broadcast_to(value, values[CARD].shape), atol=2e-3, err_msg=name
                )
                assert_array_equal(values[:15], 0, name)
            self.assertEqual(self.read("triangle.npy")[[45, 18], [45, 18]].tolist(), [1, 2])

        self.on_every_device_and_mode(check)

    def test_png_holds_depth_in_steps_and_normals_shifted(self):
        self.run_program(f"render card.gltf {HEAD_ON} -o depth=a.png -o normal=n.png")
        self.run_program(f"render card.gltf {HEAD_ON} -o depth=b.png --depth-scale 10")
        self.assertEqual([self.read(name)[32, 32] for name in ("a.png", "b.png")], [2000, 20])
        assert_allclose(self.read("n.png")[32, 32, :3], (127.5, 127.5, 255), atol=0.5)

    def test_every_pass_has_a_picture_to_look_at(self):
        for output in ("depth=d.jpg", "normal=n.jpg", "position=p.jpg", "position=p.png", "triangle=t.jpg"):
            result = self.run_program(f"render card.gltf {HEAD_ON} -o {output}")
            self.assertEqual(result.stderr.count("not for measuring"), 1)
        assert_allclose(self.read("n.jpg")[32, 32], (128, 128, 255), atol=2)
        assert_allclose(self.read("d.jpg")[[0, 32], 32], [[0] * 3, [51] * 3], atol=2)
        for name in ("p.png", "p.jpg"):
            corners = self.read(name)[[0, 47, 16], [0, 16, 47]]
            assert_allclose(corners, [(0, 0, 0), (51, 51, 51), (255, 255, 51)], atol=5)
        self.assertEqual((self.folder / "p.png").read_bytes()[24], 16)
        first, second = self.read("t.jpg")[[44, 19], [44, 19]]
        self.assertGreater(np.abs(first - second).max(), 100)

    def test_a_switch_takes_a_value_in_both_forms(self):
        for name, option in ("a", "--wireframe 3"), ("b", "--wireframe=3"), ("c", "--wireframe"):
            self.run_program(f"render {option} card.gltf {HEAD_ON} --mode raster -o {name}.png")
        assert_array_equal(self.read("a.png"), self.read("b.png"))
        self.assertFalse(np.array_equal(self.read("a.png"), self.read("c.png")))


class Defaults(ProgramTest):
    def test_a_bare_model_is_framed_and_lit(self):
        def check(options):
            self.run_program(f"render card.gltf {options} --size 160x90 -o new/folder/a.png")
            picture = self.read("new/folder/a.png")
            rows, columns = np.nonzero(picture[..., 3])
            assert_allclose([rows.min(), rows.max()], [5, 84], atol=1)
            self.assertAlmostEqual((columns.min() + columns.max()) / 2, 79.5, delta=2)
            self.assertTrue(80 < picture[45, 80, 1] < 230)

        self.on_every_device_and_mode(check)

    def test_the_default_size_and_device_are_reported(self):
        result = self.run_program("render card.gltf --spp 1 -o a.png")
        self.assertEqual(self.read("a.png").shape, (720, 1280, 4))
        self.assertRegex(result.stderr, r"\Arendered 1280x720, path, 1 spp, on (cpu|cuda:\d+) [^\r\n]*\n\Z")

    def test_backgrounds(self):
        for options, name, corner in [
            ("", "a.png", (0, 0, 0, 0)),
            ("", "a.jpg", (255, 255, 255)),
            ("--background '#336699'", "a.png", (0x33, 0x66, 0x99, 255)),
            ("--env 0.25,0.5,2", "a.npy", (0.25, 0.5, 2, 1)),
            ("--env 1,1,1 --background transparent", "a.npy", (0, 0, 0, 0)),
        ]:
            with self.subTest(options=options, name=name):
                self.run_program(f"render card.gltf {HEAD_ON} {options} -o {name}")
                assert_allclose(self.read(name)[0, 0], corner, atol=1e-3)

    def test_strong_lights_get_an_exposure_that_can_be_given_again(self):
        self.write("strong.gltf", gltf(card(), sun=1000 * np.pi))

        def check(options):
            command = f"render strong.gltf {HEAD_ON} {options}"
            self.assertIn("--exposure -9.5", self.run_program(f"{command} -o a.png -o a.npy").stderr)
            self.run_program(f"{command} -o b.png --exposure -9.5")
            assert_array_equal(self.read("a.png"), self.read("b.png"))
            self.assertAlmostEqual(self.read("a.npy")[32, 32, 0], 500, delta=1)

        self.on_every_device_and_mode(check)

    def test_the_exposure_is_the_same_at_any_size_and_in_a_scene_file(self):
        self.write("strong.gltf", gltf(card(), sun=1000 * np.pi))
        (self.folder / "s.toml").write_text('model.path = "strong.gltf"')
        for arguments in ("strong.gltf --size 1x1", "strong.gltf --size 97x97", "s.toml"):
            result = self.run_program(f"render {HEAD_ON} {arguments} --mode raster -o a.png")
            self.assertIn("--exposure -9.5", result.stderr)

    def test_a_glowing_prop_in_a_scene_file_gets_the_studio(self):
        model = gltf(card())
        model["materials"][0]["emissiveFactor"] = [0.001, 0, 0]
        self.write("prop.gltf", model)
        (self.folder / "s.toml").write_text('model.path = "prop.gltf"\ncamera.eye = [0, 0, 1]')
        for name in ("prop.gltf", "s.toml"):
            self.run_program(f"render {name} {HEAD_ON} --strict -o {name}.npy")
        assert_array_equal(self.read("s.toml.npy"), self.read("prop.gltf.npy"))

    def test_feeble_lights_get_a_warning(self):
        self.write("dim.gltf", gltf(card(), sun=0.001))
        (self.folder / "s.toml").write_text('model.path = "dim.gltf"')
        spot = 'light = {type = "spot", position = [0, 0, 0], direction = [0, 0, -1], outer_angle = 4'
        (self.folder / "spot.toml").write_text(f'model.path = "dim.gltf"\n{spot}, intensity = 999}}')
        for arguments in ("dim.gltf", "dim.gltf --exposure 1", "s.toml", "spot.toml"):
            for name in ("a.png", "a.exr"):
                self.assert_fails(f"render {arguments} {HEAD_ON} --strict -o {name}", 1, "--env studio")
        for options in ("--exposure 10 -o a.png", "-o depth=a.npy", "--env studio -o a.png"):
            self.run_program(f"render dim.gltf {HEAD_ON} --strict {options}")

    def test_the_warning_starts_below_a_luminance_of_a_twentieth(self):
        for luminance, code in (0.04, 1), (0.06, 0):
            self.write("dim.gltf", gltf(card(), sun=2 * np.pi * luminance))
            self.run_program(f"render dim.gltf {HEAD_ON} --strict -o a.png", code)

    def test_ordinary_lights_keep_their_exposure(self):
        self.write("lit.gltf", gltf(card(), sun=np.pi))
        result = self.run_program(f"render lit.gltf {HEAD_ON} --tonemap none -o a.png")
        self.assertNotIn("own light", result.stderr)
        assert_allclose(self.read("a.png")[32, 32], (188, 188, 188, 255), atol=1)


class Cameras(ProgramTest):
    def test_negative_values_parse_in_both_forms(self):
        values = {"--eye": "-1,-0.5,2", "--target": "-.1,0,-2", "--exposure": "-1", "--up": "-1,0,0"}
        for name, joint in ("a.png", " "), ("b.png", "="):
            options = " ".join(flag + joint + value for flag, value in values.items())
            self.run_program(f"render {options} card.gltf --size 32x32 -o {name} -o camera=camera.json")
            matrix = json.loads((self.folder / "camera.json").read_text())["camera_to_world"]
            self.assertEqual([row[3] for row in matrix], [-1, -0.5, 2, 1])
        assert_array_equal(self.read("a.png"), self.read("b.png"))

    def test_a_pose_gives_the_same_picture_again(self):
        for lens in ("", "--fov-y 71.3", "--ortho-height 3", "--intrinsics 50,60,11.5,20.25"):
            with self.subTest(lens=lens):
                self.run_program(f"render card.gltf --size 48x36 {lens} -o depth=a.npy -o camera=a.json")
                self.run_program("render card.gltf --pose a.json -o depth=b.npy -o camera=b.json")
                self.assertTrue(self.read("a.npy").any())
                assert_array_equal(self.read("a.npy"), self.read("b.npy"))
                self.assertEqual((self.folder / "a.json").read_text(), (self.folder / "b.json").read_text())

    def test_the_camera_file_turns_depth_into_positions(self):
        self.run_program("render card.gltf --size 48x36 -o depth=d.npy -o position=p.npy -o camera=c.json")
        camera, depth = json.loads((self.folder / "c.json").read_text()), self.read("d.npy")
        lens, (y, x) = camera["intrinsics"], np.nonzero(depth)
        z = depth[y, x]
        local = [(x - lens["cx"]) / lens["fx"] * z, (lens["cy"] - y) / lens["fy"] * z, -z, np.ones_like(z)]
        self.assertGreater(len(z), 300)
        assert_allclose(
            (np.array(camera["camera_to_world"]) @ local)[:3].T, self.read("p.npy")[y, x], atol=1e-4
        )

    def test_looking_along_the_up_vector(self):
        self.write("floor.gltf", gltf([(-9, 0, 9), (9, 0, 9), (9, 0, -9), (-9, 0, -9)]))

        def check(options):
            view = "--size 64x64 --fov-y 90 --eye 0,3,0 --target 0,0,0"
            self.run_program(f"render floor.gltf {view} {options} -o c.npy -o depth=d.npy -o position=p.npy")
            assert_allclose(self.read("d.npy"), 3, rtol=1e-5)
            self.assertTrue(np.isfinite(self.read("c.npy")).all())
            assert_allclose(self.read("p.npy")[0, 63], np.array([3, 0, -3]) * 31.5 / 32, atol=1e-3)

        self.on_every_device_and_mode(check)

    def test_a_back_shows_only_when_two_sided(self):
        def check(options):
            for switch, seen in ("", 0), ("--two-sided", 1):
                self.run_program(f"render {switch} card.gltf --size 9x9 --eye 0,0,-5 {options} -o id=id.npy")
                self.assertEqual(self.read("id.npy")[4, 4], seen)

        self.on_every_device_and_mode(check)


class Denoising(ProgramTest):
    def test_only_8_bit_colour_is_denoised_unless_asked(self):
        def noise(options):
            """In the PNG and in the floats."""
            self.run_program(f"render card.gltf {HEAD_ON} --spp 2 {options} -o a.png -o a.npy")
            return np.array([self.read(name)[CARD][..., 0].std() for name in ("a.png", "a.npy")])

        for mode in "path", "hybrid":
            with self.subTest(mode):
                noisy = noise(f"--mode {mode} --denoise off")
                assert_array_equal(noise(f"--mode {mode}") < noisy / 3, [True, False])
                assert_array_equal(noise(f"--mode {mode} --denoise on") < noisy / 3, [True, True])


class Running(ProgramTest):
    def test_ctrl_c_writes_the_picture_so_far(self):
        def interrupted(options):
            screen, terminal = pty.openpty()
            # A shell makes its background jobs ignore SIGINT.
            command = f"env --default-signal twinlight render card.gltf {HEAD_ON} --env 1,1,1 {options}"
            command += " --size 512x512 --spp 16777216 -o a.npy -o a.png"
            with (
                os.fdopen(screen, "rb", buffering=0) as reader,
                subprocess.Popen(command.split(), cwd=self.folder, stderr=terminal) as process,
            ):
                text = reader.read(4096)  # the progress bar
                process.send_signal(signal.SIGINT)
                while b"rendered" not in text:
                    text += reader.read(4096)
                self.assertEqual(process.wait(), -signal.SIGINT)
            os.close(terminal)
            return text

        for device in devices():
            for mode in "path", "hybrid":
                with self.subTest(device=device, mode=mode):
                    text = interrupted(f"--device {device} --mode {mode}")
                    self.assertRegex(text, rb"wrote the picture with \d+( to \d+)? of 16777216 samples")
                    assert_allclose(
                        self.read("a.npy")[130:382, 130:382], [[[0.5] * 3 + [1]] * 252] * 252, 0.01
                    )
                    self.assertEqual(self.read("a.png")[256, 256, 3], 255)

    def test_it_needs_no_display_and_a_read_only_home_will_do(self):
        home = self.folder / "home"
        home.mkdir(mode=0o555)
        bare = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "XDG_CACHE_HOME": None, "HOME": str(home)}

        def check(options):
            # Code for the GPU that is present must come ready-made, not from the driver's compiler.
            self.run_program(
                f"render card.gltf {HEAD_ON} {options} -o a.png", 0, bare | {"CUDA_DISABLE_PTX_JIT": "1"}
            )
            self.assertEqual(self.read("a.png")[32, 32, 3], 255)
            self.assertEqual([path for path in home.rglob("*") if path.is_file()], [])

        self.on_every_device_and_mode(check)

    def test_a_terminal_sees_a_progress_bar_that_is_then_erased(self):
        screen, terminal = pty.openpty()
        command = (
            f"twinlight render card.gltf {HEAD_ON} --device cpu --spp 16777216 --time-limit 1.5 -o a.png"
        )
        with os.fdopen(screen, "rb", buffering=0) as reader:
            subprocess.run(command.split(), cwd=self.folder, stderr=terminal, check=True)
            text = b""
            while not text.endswith(b"\n"):
                text += reader.read(4096)
        os.close(terminal)
        self.assertRegex(text, rb"\A(\r\x1b\[Kcpu \[[= ]{20}\] +\d+%, \d+ s left)+\r\x1b\[Krendered ")

    def test_the_example_depends_on_the_seed_and_not_on_the_threads(self):
        def render(options):
            scene = REPOSITORY / "scenes/still-life.toml"
            self.run_program(
                f"render '{scene}' --strict --device cpu --size 64x36 --spp 4 {options} -o a.npy"
            )
            return self.read("a.npy")

        picture = render("--threads 1")
        self.assertTrue(0.03 < picture[..., :3].mean() < 1)
        assert_array_equal(picture, render(""))
        self.assertFalse(np.array_equal(picture, render("--seed 1")))
