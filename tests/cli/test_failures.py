import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from support import HEAD_ON, ProgramTest, card, gltf

BUILD = Path(shutil.which("twinlight")).parent
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


class Usage(ProgramTest):
    def test_wrong_arguments(self):
        for arguments, naming in [
            ("", "--help"),
            ("rendr card.gltf", "rendr"),
            ("render -o a.png", "INPUT"),
            ("render card.gltf", "--output"),
            ("render card.gltf -o a.png --sise 9x9", "--sise"),
            ("render card.gltf -o a.png --size", "--size"),
            ("render card.gltf -o a.png --size 0x9", "0x9"),
            ("render card.gltf -o a.png --mode 'two\nlines'", "raster, hybrid or path"),
            ("render card.gltf -o a.png --fov-y 30 --ortho-height 2", "--ortho-height"),
            ("render card.gltf -o a.png --eye 1,1,1 --target 1,1,1", "same point"),
            ("render card.gltf -o a.png --camera main", "main"),
            ("render card.gltf -o a.gif", "a.gif"),
            ("render card.gltf -o dept=a.npy", "depth"),
            ("render card.gltf -o 'f_{frame:4d}.png'", "{frame:04} for four digits"),
            ("render card.gltf -o 'f_{frame}.png' -o id=i.npy", "i.npy: in a sequence"),
            ("render card.gltf --frames 2 -o a.png", "and {frame:04}"),
            ("render card.gltf --variant red -o a.png", "no variant 'red'; the input has none"),
            ("render card.gltf -o a.png --spp --mode raster", "--spp needs a value"),
            ("render card.gltf --spp -o a.png", "--spp needs a value"),
            ("render card.gltf -o a.png --spp", "--spp needs a value"),
            ("render card.gltf -o a.png --eye 1 -2 3", "--eye 1,-2,3"),
            ("render card.gltf -o a.png --eye 1, 2, 3", "--eye 1,2,3"),
            ("render card.gltf -o a.png --eye 0,0,-2", "default target"),
            ("render card.gltf -o a.png --env 0.5,0.5,o.5", "--env"),
            ("bench card.gltf --repeat 0", "--repeat"),
        ]:
            with self.subTest(arguments):
                self.assert_fails(arguments, 2, naming)

    def test_an_output_overwrites_no_input_and_no_other_output(self):
        self.run_program("render card.gltf --size 8x4 -o sky.exr -o camera=c.json -o p.png")
        self.write("textured.gltf", gltf(card()) | {"images": [{"uri": "p.png"}]})
        (self.folder / "s.toml").write_text(
            'model = [{path = "textured.gltf"}]\nenvironment.path = "sky.exr"'
        )
        (self.folder / "link.png").symlink_to("card.gltf")
        for arguments, naming in [
            ("render card.gltf -o a.npy -o depth=new/../a.npy", "a.npy"),
            ("render card.gltf --env sky.exr -o ./sky.exr", "sky.exr"),
            ("render card.gltf --pose c.json -o camera=c.json", "c.json"),
            ("render card.gltf -o link.png", "link.png"),
            ("render textured.gltf -o p.png", "p.png"),
            ("render s.toml -o p.png", "p.png"),
            ("render s.toml -o sky.exr", "sky.exr"),
            ("diff p.png p.png -o p.png", "p.png"),
        ]:
            with self.subTest(arguments):
                self.assert_fails(arguments, 2, naming)


class Files(ProgramTest):
    def test_missing_and_broken_inputs(self):
        (self.folder / "cut.gltf").write_text(json.dumps(gltf(card()))[:200])
        (self.folder / "empty.glb").touch()
        for name in ("absent.glb", "cut.gltf", "empty.glb"):
            for command in ("render -o a.png", "bench", "info", "check"):
                with self.subTest(name=name, command=command):
                    self.assert_fails(f"{command} {name}", 1, name)
        self.assert_fails("render card.gltf -o a.png --env absent.hdr", 1, "absent.hdr")

    def test_broken_poses(self):
        self.run_program("render card.gltf --size 8x8 -o camera=good.json")
        good = json.loads((self.folder / "good.json").read_text())
        (self.folder / "cut.json").write_text("{")
        transposed = list(zip(*good["camera_to_world"], strict=True))
        for key, value in [
            ("width", 0),
            ("intrinsics", "none"),
            ("camera_to_world", [[1]]),
            ("camera_to_world", transposed),
        ]:
            with self.subTest(key=key, value=value):
                self.write("bad.json", good | {key: value})
                self.assert_fails("render card.gltf -o a.png --pose bad.json", 1, "bad.json")
        self.assert_fails("render card.gltf -o a.png --pose absent.json", 1, "absent.json")
        self.assert_fails("render card.gltf -o a.png --pose cut.json", 1, "is broken: parse error at line 1")

    def test_outputs_are_checked_before_the_input_is_read(self):
        (self.folder / "folder.png").mkdir()
        self.assert_fails("render absent.glb -o folder.png", 1, "folder.png")
        self.assert_fails("render absent.glb -o card.gltf/a.png", 1, "not a folder")

    def test_a_late_failure_leaves_no_output(self):
        self.write("far.gltf", gltf(card(-100, 50)))
        (self.folder / "a.png").write_text("an earlier picture")
        self.assert_fails(
            f"render far.gltf {HEAD_ON} -o a.png -o camera=b/c/c.json -o depth=b/d.png", 1, "--depth-scale"
        )

    def test_a_signal_during_a_write_leaves_nothing(self):
        before = self.files()
        command = "twinlight render card.gltf --device cpu --mode raster --spp 1 --size 2048x2048"
        outputs = [f"--output=new/{number}.exr" for number in range(50)]
        for number in (signal.SIGINT, signal.SIGTERM):
            # A shell makes its background jobs ignore SIGINT.
            arguments = ["env", "--default-signal", *command.split(), *outputs]
            with self.subTest(number), subprocess.Popen(arguments, cwd=self.folder) as process:
                while process.poll() is None and not any(self.folder.glob("new/.twinlight-*")):
                    pass
                process.send_signal(number)
                self.assertEqual(process.wait(), -number)
                self.assertEqual(self.files(), before)

    def test_a_write_that_runs_out_of_room_spares_the_old_file(self):
        for name in ("a.png", "a.jpg", "a.exr", "a.npy"):
            (self.folder / name).write_text("older")
            before = self.files()
            command = f"prlimit --fsize=60 twinlight render card.gltf --device cpu --size 8x8 -o {name}"
            result = subprocess.run(command.split(), cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, f"^error: {name}: cannot write: .*(too large|may be full)\n$")
            self.assertEqual(self.files(), before)

    def test_a_kill_during_a_write_spares_the_old_file(self):
        (self.folder / "a.exr").write_text("older")
        command = "twinlight render card.gltf --device cpu --mode raster --spp 1 --size 4096x4096 -o a.exr"
        with subprocess.Popen(command.split(), cwd=self.folder) as process:
            while process.poll() is None and not any(self.folder.glob(".twinlight-*")):
                pass
            process.kill()
        self.assertEqual(
            (process.returncode, (self.folder / "a.exr").read_bytes()), (-signal.SIGKILL, b"older")
        )

    def test_a_closed_pipe_fails_results_and_not_remarks(self):
        reader, closed = os.pipe()
        os.close(reader), self.addCleanup(os.close, closed)
        for command in ("info card.gltf", "schema", "--help"):
            result = subprocess.run(
                ["twinlight", *command.split()], cwd=self.folder, stdout=closed, stderr=subprocess.PIPE
            )
            self.assertEqual(
                (result.returncode, result.stderr), (1, b"error: cannot write to standard output\n")
            )
        command = "twinlight render card.gltf --size 8x8 --focus-distance 1 -o a.png"
        self.assertEqual(subprocess.run(command.split(), cwd=self.folder, stderr=closed).returncode, 0)
        self.assertTrue(self.read("a.png").any())

    def test_nothing_in_view(self):
        def check(options):
            command = f"render card.gltf --size 16x16 {options} --env 1,1,1 --strict -o a.png"
            self.assert_fails(f"{command} --eye 0,0,0 --target 0,0,1", 1, "nothing is in view\n")
            self.assert_fails(f"{command} --eye 0,0,-5", 1, "--two-sided")

        self.on_every_device_and_mode(check)

    def test_a_speck_is_in_view(self):
        self.write("speck.gltf", gltf(card(half=0.005)))
        self.run_program(f"render speck.gltf {HEAD_ON} --size 301x301 --spp 1 --strict -o a.png")
        self.assertEqual(self.read("a.png")[..., 3].sum(), 255)

    def test_nothing_to_draw(self):
        self.write("none.gltf", {"asset": {"version": "2.0"}, "scenes": [{}]})
        self.assert_fails("check none.gltf", 1, "nothing to draw")
        self.assert_fails("render none.gltf -o a.png --strict", 1, "nothing to draw")

        def check(options):
            result = self.run_program(f"render none.gltf --size 8x8 {options} -o a.png")
            self.assertEqual(result.stderr.count("warning: "), 1)
            self.assertFalse(self.read("a.png").any())

        self.on_every_device_and_mode(check)


class Devices(ProgramTest):
    def test_cuda_never_falls_back(self):
        self.assert_fails("render card.gltf -o a.png --device cuda", 3, "cuda", NO_GPU)
        self.assert_fails("bench card.gltf --device cuda", 3, "cuda", NO_GPU)
        self.assert_fails("render card.gltf -o a.png --device cuda:999", 3, "cuda:999")

    def test_auto_takes_the_cpu_without_a_gpu(self):
        self.assertIn("on cpu", self.run_program("render card.gltf --size 8x8 -o a.png", 0, NO_GPU).stderr)
        self.assertRegex(self.run_program("devices", 0, NO_GPU).stdout, r"cuda +cannot be used: \w+")

    @unittest.skipUnless((BUILD / "old-driver").exists(), "the old driver is not beside the program")
    def test_an_old_driver_is_named(self):
        if (
            "this build has no CUDA support; install the CUDA Toolkit and build again"
            in self.run_program("devices").stdout
        ):
            self.skipTest("the build has no CUDA")
        old = {"LD_LIBRARY_PATH": f"{BUILD}/old-driver:{os.environ.get('LD_LIBRARY_PATH', '')}"}
        self.assert_fails(
            "render card.gltf -o a.png --device cuda", 3, "driver supports CUDA 11.4, and this", old
        )
        self.assertIn("on cpu", self.run_program("render card.gltf --size 8x8 -o a.png", 0, old).stderr)

    def test_the_cpu_alone_never_looks_for_the_driver(self):
        # With this variable, the dynamic loader reports each library that it is asked for.
        result = self.run_program(
            "render card.gltf --size 8x8 -o a.png --device cpu", 0, {"LD_DEBUG": "libs"}
        )
        self.assertIn("libc.so", result.stderr)
        self.assertNotRegex(result.stderr, r"lib(cuda|GL|EGL|X11)\.so")
