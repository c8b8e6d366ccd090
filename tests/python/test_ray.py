"""twinlight.ray on a real cluster that never leaves the loopback interface, where Ray allows one node."""

import base64
import contextlib
import importlib.util
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from batch_support import BatchTest, box
from support import gltf
from test_batch_manual import example_with

NAMES = [f"{number:02}" for number in range(12)]
QUICK = "--mode raster --size 24x24 --views 3 --device cpu --threads 1"
SLOW = "--mode raster --size 96x96 --views 40 --device cpu --threads 1"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def descendants(parent):
    """Each with its parent."""
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in map(int, listing.read_text().split()):
                yield child, parent
                yield from descendants(child)


@unittest.skipUnless(importlib.util.find_spec("ray"), "Ray is not installed")
class ClusterTest(BatchTest):
    @classmethod
    def setUpClass(cls):
        home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # Without this file, Ray asks the clouds' metadata servers where it runs, even with statistics off.
        (home / "ray_bootstrap_config.yaml").write_text("{}")
        port = free_port()
        cls.environment = {
            **os.environ,
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "HOME": str(home),
            "RAY_TMPDIR": str(home),
            "RAY_ADDRESS": f"127.0.0.1:{port}",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback only, on any system
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "",  # or it reports that statistics are off
            "CUDA_VISIBLE_DEVICES": "99",  # the node claims a GPU, which must not work
        }
        export, make_token, head, _, cls.example = example_with("ray start").splitlines()
        cls.environment.update([export.split()[1].split("=")])
        subprocess.run(["bash", "-c", make_token], env=cls.environment, capture_output=True, check=True)
        command = shlex.split(head.replace("6379", str(port)), comments=True)
        command += ["--block", "--include-dashboard=false", "--num-cpus=2", "--num-gpus=1"]
        command += ["--object-store-memory=80000000", "--min-worker-port=0", "--max-worker-port=0"]
        log = home / "log.txt"
        with log.open("w") as output:
            environment = {**cls.environment, "PYTHONUNBUFFERED": "1"}
            cls.node = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        cls.addClassCleanup(cls.stop_node)
        wait_until(lambda: cls.node.poll() is not None or "Ray runtime started" in log.read_text())
        assert cls.node.poll() is None, log.read_text()

    @classmethod
    def stop_node(cls):
        """`ray stop` would also end other clusters on this machine."""
        for process in [cls.node.pid, *(child for child, _ in descendants(cls.node.pid))]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        cls.node.wait()

    def setUp(self):
        super().setUp()
        self.add_models(*(f"in/{name}.gltf" for name in NAMES))

    def start(self, command):
        self.notes = self.folder / "notes.txt"
        with self.notes.open("w") as notes:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=notes,
                text=True,
            )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def start_batch(self, arguments):
        return self.start([sys.executable, "-m", "twinlight.ray", *shlex.split(arguments)])

    def finish(self, process, code=0, typed=""):
        process.communicate(typed, timeout=120)
        self.assertEqual(process.returncode, code, self.notes.read_text())
        return self.notes.read_text()

    def busy_post(self, other_than=None):
        """The `twinlight` of an actor, stopped while it holds a draft, and that actor."""
        for process, actor in descendants(self.node.pid):
            with contextlib.suppress(OSError):
                if process == other_than or b"--post=" not in Path(f"/proc/{process}/cmdline").read_bytes():
                    continue
                os.kill(process, signal.SIGSTOP)
                if any(
                    file.readlink().suffix == ".unfinished" for file in Path(f"/proc/{process}/fd").iterdir()
                ):
                    return process, actor
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGCONT)
        return None

    def test_the_manuals_examples(self):
        self.add_models("models/a.gltf", "models/b.gltf")
        notes = self.finish(self.start(["bash", "-c", self.example]))
        self.assertRegex(
            notes, "warning: .+: cannot use its GPU: .+\nrendering 2 assets on 1 CPU worker of 1 Ray"
        )
        self.run_program(f"batch {self.example.partition('twinlight.ray')[2]} -o alone --device cpu")
        self.assert_same("out", "alone")

        check = "assert tally == twinlight.ray.Tally(2, 2, 0, 0, 0), tally"
        script = example_with("import twinlight.ray")
        self.finish(self.start([sys.executable, "-c", script + check]))
        self.assertTrue((self.folder / "renders/b/007_depth.npy").exists())

    def test_it_completes_the_commands_run_whatever_the_files_are_called(self):
        self.run_program(f"batch in -o out {QUICK} --shard 1/3")
        self.add_models('in/é "$(x)"\n.gltf', os.fsdecode(b"in/\xff\x80.gltf"))
        (self.folder / "in/broken.glb").write_bytes(b"glTF")
        self.run_program(f"batch in -o alone {QUICK} --contact-sheet", 4)
        notes = self.finish(self.start_batch(f"@- -o out {QUICK} --contact-sheet"), 4, typed="in\n")
        self.assertIn("rendering 11 assets on 2 CPU workers", notes)
        self.assertEqual(notes.count("failed: in/broken.glb: "), 1)
        self.assertIn("15 assets: 10 rendered, 4 done before, 1 failed", notes)
        self.assert_same("out", "alone")
        self.assertEqual(self.statuses(), self.statuses("alone"))

    def test_workers_reach_as_far_as_the_command_may(self):
        model = gltf(box())
        (self.folder / "far.bin").write_bytes(base64.b64decode(model["buffers"][0]["uri"].split(",")[1]))
        model["buffers"][0]["uri"] = "../far.bin"
        self.write("in/far.gltf", model)
        self.environment = {**self.environment, "TWINLIGHT_ASSET_ROOT": "."}
        self.finish(self.start_batch(f"in/far.gltf -o out {QUICK}"))
        self.assertEqual(self.statuses(), [("far", "ok")])

    def test_workers_that_are_killed_midway_cost_nothing(self):
        self.run_program(f"batch in -o alone {SLOW} --tar 2")
        process = self.start_batch(f"in -o out {SLOW} --tar 2")
        wait_until(lambda: list(self.folder.glob("out/.*.pieces/[0-9]*")))
        victim, _ = wait_until(self.busy_post)
        # This one outlives its actor and keeps its drafts locked while they are handed out again.
        orphan, actor = wait_until(lambda: self.busy_post(other_than=victim))
        try:
            os.kill(victim, signal.SIGKILL)
            os.kill(actor, signal.SIGKILL)
            wait_until(lambda: self.notes.read_text().count("was lost") == 2)
            time.sleep(2)
        finally:
            os.kill(orphan, signal.SIGKILL)
        notes = self.finish(process)
        self.assertIn("12 assets: 12 rendered, 0 done before, 0 failed", notes)
        self.assert_same("out", "alone")
        self.assertEqual([path.name for path in self.folder.glob("out/report*")], ["report.jsonl"])
        self.assertEqual(self.statuses(), [(name, "ok") for name in NAMES])

    def test_the_command_completes_a_run_that_was_interrupted(self):
        self.run_program(f"batch in -o alone {SLOW} --contact-sheet")
        process = self.start_batch(f"in -o out {SLOW} --contact-sheet")
        wait_until(lambda: list(self.folder.glob("out/[0-9]*")))
        process.send_signal(signal.SIGINT)
        self.assertIn("interrupted: the same command goes on", self.finish(process, -signal.SIGINT))
        notes = self.run_program(f"batch in -o out {SLOW} --contact-sheet").stderr
        self.assertRegex(notes, r"12 assets: [1-9]\d* rendered, [1-9]\d* done before")
        self.assert_same("out", "alone")
        self.assertEqual([path.name for path in self.folder.glob("out/report*")], ["report.jsonl"])

    def test_what_stops_the_command_stops_it_in_the_same_words(self):
        self.run_program(f"batch in/00.gltf -o out {QUICK}")
        (self.folder / "out/.05.unfinished").write_text("a file, where a folder must be made")
        for arguments, code in ((f"in -o out {QUICK} --views 4", 2), (f"in -o out {QUICK}", 1)):
            with self.subTest(arguments):
                last_line = self.finish(self.start_batch(arguments), code).splitlines()[-1]
                self.assertEqual(
                    last_line, self.run_program(f"batch {arguments}", code).stderr.splitlines()[-1]
                )

    def test_gpus_that_cannot_start_leave_nothing_behind(self):
        notes = self.finish(self.start_batch(f"in -o out {QUICK} --device cuda"), 3)
        self.assertRegex(notes, r"\Aerror: .+: cannot use cuda:0: .+\n\Z")
        self.assertFalse((self.folder / "out").exists())


@unittest.skipUnless(importlib.util.find_spec("ray"), "Ray is not installed")
class WithoutClusterTest(BatchTest):
    def test_mistakes_raise_the_commands_errors(self):
        import twinlight.ray

        card, out = self.folder / "card.gltf", self.folder / "out"
        for error, words, inputs, options in (
            (twinlight.UsageError, "--views", card, {"views": 0}),
            (twinlight.UsageError, "'--colour=red' was not expected", [card], {"colour": "red"}),
            (twinlight.UsageError, "a cluster takes auto, cpu or cuda", card, {"device": "cuda:1"}),
            (twinlight.FileError, "--absent: there is no such file", "--absent", {}),
        ):
            with self.subTest(words), self.assertRaisesRegex(error, re.escape(words)):
                twinlight.ray.batch(inputs, out, **options)
        self.assertFalse(out.exists())


class WithoutRayTest(unittest.TestCase):
    def test_the_import_names_what_to_install(self):
        script = "import sys; sys.modules['ray'] = None; import twinlight; import twinlight.ray"
        result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        self.assertIn("ModuleNotFoundError: twinlight.ray needs Ray: pip install ray", result.stderr)
