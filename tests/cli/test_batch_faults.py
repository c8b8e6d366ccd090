"""A batch outlives bad assets, kills and full disks, and always comes to the same bytes."""

import io
import json
import os
import random
import shlex
import shutil
import signal
import subprocess
import tarfile
import time
import unittest
from pathlib import Path

import numpy as np
from batch_support import QUICK, BatchTest, box
from PIL import Image
from support import GREY, card, devices, gltf

FAULTS = Path(shutil.which("twinlight")).with_name("libtwinlight_faults.so")
needs_faults = unittest.skipUnless(FAULTS.exists(), f"{FAULTS.name} is not beside the program")
PRELOADED = {"LD_PRELOAD": str(FAULTS), "ASAN_OPTIONS": "verify_asan_link_order=0:handle_segv=0"}
NAMES = [f"{number:02}" for number in range(12)]


class RunTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.add_models(*(f"in/{name}.gltf" for name in NAMES))

    def start(self, arguments, environment=None):
        process = subprocess.Popen(
            ["twinlight", *shlex.split(arguments)],
            cwd=self.folder,
            env={**os.environ, **(environment or {})},
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def wait_for(self, condition, process):
        while not condition() and process.poll() is None:
            time.sleep(0.001)

    def reasons(self):
        return {line["name"]: line["reason"] for line in self.report() if line["status"] == "failed"}


class BadAssetTest(RunTest):
    def test_each_gets_a_line_and_is_tried_again(self):
        (self.folder / "in/broken.glb").write_bytes(b"glTF\2\0\0\0\xff\xff")
        (self.folder / "in/scene.blend").write_bytes(b"BLENDER")
        self.write("in/nothing.gltf", {"asset": {"version": "2.0"}})
        self.write(
            "in/clear.gltf",
            gltf(
                box(),
                material={"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}},
            ),
        )
        for background in ("white --background env", "out"):
            result = self.run_program(f"batch in absent.glb {QUICK} -o {background}", 4)
            self.assertIn("17 assets: 12 rendered, 0 done before, 5 failed", result.stderr)
        self.assertRegex(result.stderr, "the slowest stage was (loading|rendering|encoding and writing)")
        reasons = self.reasons()
        for name, cause in (
            ("broken", "in/broken.glb: "),
            ("scene", "must end in"),
            ("nothing", "renders empty"),
            ("clear", "renders empty"),
            ("absent", "No such file"),
        ):
            self.assertIn(cause, reasons[name])
        self.assertEqual(self.entries("out"), [*NAMES, "batch.json", "report.jsonl"])

        self.write("in/clear.gltf", gltf(box()))
        result = self.run_program(f"batch in absent.glb {QUICK} -o out", 4)
        self.assertIn("1 rendered, 12 done before, 4 failed", result.stderr)
        self.assertEqual((len(self.report()), len(self.reasons())), (17, 4))

    def test_some_empty_views_are_a_warning(self):
        self.write("card.gltf", gltf(card(), material=GREY))
        command = "batch card.gltf --mode raster --size 16x16 --layout nerfstudio --cameras ring --views 3"
        self.run_program(f"{command} -o out")
        self.assertEqual(self.report()[0]["warnings"], ["card.gltf: 2 of its 3 views are empty"])
        self.run_program(f"{command} -o strict --strict", 4)
        self.run_program(f"{command} -o strict --strict --two-sided")

    @needs_faults
    def test_a_crash_a_hang_and_a_lack_of_memory_cost_one_asset_each(self):
        self.run_program(f"batch in -o calm {QUICK} --device cpu")
        self.add_models("in/02 crashes.gltf", "in/03 crashes.gltf", "in/09 swells.gltf")
        self.run_program(f"batch in -o out {QUICK} --device cpu --memory-limit 0.5", 4, PRELOADED)
        reasons = self.reasons()
        # Apart, since on a busy machine the swelling may outlast a short timeout.
        self.remove("out")
        (self.folder / "in/09 swells.gltf").rename(self.folder / "in/05 hangs.gltf")
        self.run_program(f"batch in -o out {QUICK} --device cpu --timeout 3", 4, PRELOADED)
        reasons |= self.reasons()
        self.assertEqual(len(reasons), 4)
        for name, cause in (
            ("02 crashes", "Segmentation"),
            ("03 crashes", "Segmentation"),
            ("05 hangs", "--timeout"),
            ("09 swells", "--memory-limit"),
        ):
            self.assertIn(cause, reasons[name])
        self.assert_same("out", "calm")

    def test_a_worker_that_is_killed_costs_nothing(self):
        command = "batch in --mode raster --size 64x64 --views 40"
        self.run_program(f"{command} -o calm")
        process = self.start(f"{command} -o out")
        self.wait_for((self.folder / "out/00").exists, process)
        subprocess.run(["pkill", "-KILL", "--parent", str(process.pid)], check=True)
        self.assertEqual(process.wait(), 0)
        self.assert_same("out", "calm")


class ResumeTest(RunTest):
    def test_kills_at_any_moment_change_no_byte(self):
        (self.folder / "in/06 broken.gltf").write_text("{")
        draw = random.Random(7)
        for options in (
            "--mode raster --size 48x48 --views 30 --contact-sheet",
            "--size 16x16 --views 8 --spp 8 --tar 5 --layout nerf",
        ):
            started = time.monotonic()
            self.run_program(f"batch in -o calm {options}", 4)
            seconds = time.monotonic() - started
            for attempt in range(25):
                process = self.start(f"batch in -o out {options} --threads {1 + attempt % 2}")
                time.sleep(draw.uniform(0, seconds / 2))
                (os.killpg if attempt % 3 else os.kill)(process.pid, signal.SIGKILL)
                process.communicate()
                for done in self.folder.glob("out/[!.]*/"):
                    self.assertTrue(
                        done.is_file() or self.contents(done) == self.contents(f"calm/{done.name}")
                    )
            self.run_program(f"batch in -o out {options}", 4)
            self.assert_same("out", "calm")
            self.assertEqual(self.statuses("out"), self.statuses("calm"))
            self.remove("out")
            self.remove("calm")

    def test_ctrl_c_says_how_to_go_on(self):
        process = self.start("batch in -o out --views 100 --size 128x128 --spp 100000")
        self.wait_for((self.folder / "out/.00.unfinished/mesh.ply").exists, process)
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
        self.assertIn("the same command goes on", process.communicate()[1])
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(self.entries("out"), ["batch.json", "report.jsonl"])
        # Nothing was made with those options, so others may take their place.
        self.run_program(f"batch in -o out {QUICK}")

    def test_shards_share_a_folder(self):
        for device in devices():
            for options in (QUICK, "--mode hybrid --size 16x16 --views 2 --tar 5", "--size 16x16 --views 2"):
                command = f"batch in {options} --device {device}"
                self.run_program(f"{command} -o whole")
                processes = [self.start(f"{command} -o out --shard {index}/3") for index in (1, 2, 3)]
                self.assertEqual([process.wait() for process in processes], [0] * 3)
                self.assert_same("out", "whole")
                self.assertEqual(self.statuses(), [(name, "ok") for name in NAMES])
                self.assertIn(" 0 rendered", self.run_program(f"{command} -o out --shard 0/2").stderr)
                self.remove("out")
                self.remove("whole")

    @needs_faults
    def test_one_share_cannot_run_twice(self):
        self.add_models("hangs.gltf")
        first = self.start(f"batch hangs.gltf -o out {QUICK}", PRELOADED)
        self.wait_for((self.folder / "out/.hangs.unfinished").exists, first)
        time.sleep(0.2)
        for inputs in ("hangs.gltf", "in", "in --shard 1/2"):
            self.assert_fails(f"batch {inputs} -o out {QUICK}", 1, "another batch is writing it")

    @needs_faults
    def test_a_full_disk_stops_the_run(self):
        for options, place in (
            ("", "05.unfinished/001.png"),
            ("", "report.jsonl"),
            ("--tar 4", "000001.tar"),
        ):
            self.run_program(f"batch in -o calm {QUICK} {options}")
            result = self.run_program(
                f"batch in -o out {QUICK} {options}", 1, {**PRELOADED, "FULL_DISK_AT": place}
            )
            self.assertRegex(result.stderr, r"\nerror: out/.*: cannot write: No space left on device\n\Z")
            self.assertEqual(self.reasons(), {})
            self.run_program(f"batch in -o out {QUICK} {options}")
            self.assert_same("out", "calm")
            self.remove("out")
            self.remove("calm")

    def test_moved_inputs_are_done_and_changed_ones_are_not_taken_for_done(self):
        self.run_program(f"batch in -o out {QUICK}")
        before = self.contents("out")
        shutil.copytree(self.folder / "in", self.folder / "moved", copy_function=shutil.copy)
        self.assertIn("12 done before", self.run_program(f"batch moved -o out {QUICK}").stderr)
        self.write("moved/03.gltf", gltf(card()))
        self.run_program(f"batch moved -o out {QUICK}", 4)
        self.assertIn("out/03 was rendered from another file", self.reasons()["03"])
        self.assertEqual(len(self.report()), 12)
        self.assertEqual(self.contents("out"), before)
        (self.folder / "out/03/transforms.json").unlink()
        self.assertIn("1 rendered", self.run_program(f"batch moved -o out {QUICK}").stderr)
        self.assertNotEqual(self.contents("out")["03/mesh.ply"], before["03/mesh.ply"])

        # The line of the older file stays in another report, but no longer counts.
        self.write("moved/03.gltf", gltf(box()))
        self.remove("out/03")
        for rendered in (1, 0):
            self.assertIn(
                f"{rendered} rendered", self.run_program(f"batch moved -o out {QUICK} --shard 1/2").stderr
            )

    def test_other_files_in_its_folder_are_left_alone(self):
        (self.folder / "out").mkdir()
        for name in ("report.jsonl", "index.html"):
            (self.folder / "out" / name).write_text('{"my": "own"}\n')
        self.assert_fails(f"batch in -o out {QUICK} --contact-sheet", 2, "index.html is no contact sheet")
        self.run_program(f"batch in/00.gltf -o out {QUICK}")
        (self.folder / "out/01").mkdir()
        (self.folder / "out/01/mesh.ply").write_text("mine")
        self.assertIn(
            "out/01 holds files that no batch made", self.run_program(f"batch in -o out {QUICK}", 4).stderr
        )
        self.assertEqual(self.contents("out/01"), {"mesh.ply": b"mine"})
        self.assertEqual(self.report()[0], {"my": "own"})

    def test_a_dataset_outlives_its_report(self):
        (self.folder / "in/broken.gltf").write_text("{")
        for options in ("", "--tar 5"):
            self.run_program(f"batch in -o out {QUICK} {options}", 4)
            for _ in range(2):
                self.assertIn(
                    "1 failed", self.run_program(f"batch in -o out {QUICK} {options} --shard 0/2", 4).stderr
                )
            for report in self.folder.glob("out/report*"):
                report.unlink()
            for _ in range(2):
                result = self.run_program(f"batch in -o out {QUICK} {options}", 0 if options else 4)
                self.assertRegex(result.stderr, "0 rendered, 1[23] done before")
            self.remove("out")

    def test_a_dataset_keeps_its_kind_of_device(self):
        self.run_program(f"batch in/00.gltf -o out {QUICK} --device cpu")
        self.assertIn("on cpu", self.run_program(f"batch in/01.gltf -o out {QUICK}").stderr)
        record = json.loads((self.folder / "out/batch.json").read_text())
        record["options"]["device"] = "cuda"
        self.write("out/batch.json", record)
        self.run_program(f"batch in/00.gltf -o out {QUICK} --contact-sheet", 0, {"CUDA_VISIBLE_DEVICES": ""})
        self.assert_fails(f"batch in -o out {QUICK}", 3, "cuda", {"CUDA_VISIBLE_DEVICES": ""})
        self.assert_fails(f"batch in -o out {QUICK} --device cpu", 2, "device was 'cuda'")

    def test_a_tar_holds_the_folders_files_as_samples(self):
        self.add_models("in/v1.2 " + "long" * 30 + ".gltf")
        options = f"{QUICK} --layout nerfstudio --passes color,depth"
        self.run_program(f"batch in -o folders {options}")
        self.run_program(f"batch in -o out {options} --tar 10")
        self.assertEqual(
            self.entries("out"),
            ["000000.tar", "000001.tar", "batch.json", "report.jsonl"],
        )
        with tarfile.open(self.folder / "out/000001.tar") as tar:
            files = [(*member.name.split(".", 1), tar.extractfile(member).read()) for member in tar]
        self.assertEqual([key for key, _, _ in files], ["10"] * 8 + ["11"] * 8 + ["v1_2 " + "long" * 30] * 8)
        expected = {
            name.replace("/", "."): data for name, data in self.contents("folders/11").items() if data
        }
        self.assertEqual({field: data for key, field, data in files if key == "11"}, expected)
        self.add_models("in/00a.gltf")
        self.assert_fails(f"batch in -o out {options} --tar 10", 2, "assets was '13 ")


class LongRunTest(BatchTest):
    def test_memory_stays_flat(self):
        options = ["--mode=raster", "--views=2", "--size=128x128", "--cameras=ring"]

        def peak_of(count):
            (self.folder / "l.csv").write_text(
                "path,name\n" + "".join(f"card.gltf,{i}\n" for i in range(count))
            )
            process = subprocess.Popen(
                ["twinlight", "batch", "@l.csv", "-o", str(count), *options],
                cwd=self.folder,
                stderr=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
            self.assertEqual(status, 0)
            return usage.ru_maxrss

        picture = io.BytesIO()
        Image.fromarray(np.indices((1024, 1024, 3)).sum(axis=0).astype("u1")).save(picture, "PNG")
        (self.folder / "t.png").write_bytes(picture.getvalue())
        document = gltf(card(), material={"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
        self.write("card.gltf", {**document, "textures": [{"source": 0}], "images": [{"uri": "t.png"}]})
        self.assertLess(peak_of(500), 1.1 * peak_of(50))

    def test_it_needs_no_display_no_home_and_no_graphics_library(self):
        bare = {
            "DISPLAY": None,
            "WAYLAND_DISPLAY": None,
            "HOME": "/proc",
            "PATH": str(FAULTS.parent),
        }
        for device in devices():
            result = self.run_program(
                f"batch card.gltf -o {device} {QUICK} --device {device}", 0, {**bare, "LD_DEBUG": "files"}
            )
            self.assertIn("libtbb", result.stderr)
            self.assertNotRegex(result.stderr, r"lib(GL|EGL|X11|nvoptix|nvrtc|nvidia-ptxjit)")
