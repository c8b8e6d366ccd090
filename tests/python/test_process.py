"""Living in someone else's process: its threads, signals, forks and memory."""

import gc
import resource
import subprocess
import sys
import textwrap
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from stage import PythonTest, on_every_device, translation, with_card
from support import MODES, devices

PRELUDE = """
import multiprocessing, os, signal, threading
import numpy as np, twinlight
from stage import with_card

def in_workers(work):
    with multiprocessing.get_context("fork").Pool(3) as pool:
        return pool.map(work, range(3), 1)

def outcome(work):
    try:
        return work()
    except twinlight.DeviceError as error:
        return str(error)
"""


class ProcessTest(PythonTest):
    def output_of(self, script):
        """A hang fails the test."""
        source = (
            f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n{PRELUDE}{textwrap.dedent(script)}"
        )
        result = subprocess.run(
            [sys.executable, "-B", "-c", source], capture_output=True, text=True, timeout=90
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    @on_every_device
    def test_arrays_outlive_frames_renders_and_their_scene(self, device):
        scene = with_card(device)
        kept = scene.render(passes="depth")["depth"]
        scene.set_transform(1, translation(0, 0, 1))
        self.assertEqual([scene.render(passes="depth")["depth"].max() for _ in range(3)], [1, 1, 1])
        del scene
        gc.collect()
        self.assertEqual((kept.max(), kept.sum()), (2, 2048))

    def test_results_on_the_host_are_shared_without_a_copy(self):
        depth = with_card("cpu").render(passes="depth")["depth"]
        self.assertFalse(depth.flags.owndata)
        self.assertTrue(np.shares_memory(np.from_dlpack(depth), depth))

    @on_every_device
    def test_many_renders_neither_grow_nor_decay(self, device):
        scene = with_card(device, size=(8, 8))
        first = scene.render()
        for count in (10_000, 140_000):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            for _ in range(count):
                last = scene.render()
        self.assertLess(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak, 2000)
        self.assert_same(last, first)

    @on_every_device
    def test_threads_may_share_a_scene(self, device):
        scene = with_card(device, z=0, half=9)

        def depth_from(z):
            return scene.render(eye=(0, 0, z), passes="depth")["depth"][5, 5]

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(depth_from, [1, 2, 4, 8] * 50)), [1, 2, 4, 8] * 50)

    def test_other_threads_run_during_a_render(self):
        scene, is_rendering, saw_it = with_card("cpu", mode="path"), [False], []
        done = threading.Event()

        def watch():
            while not done.wait(0.001):
                saw_it.append(is_rendering[0])

        # With this interval, the watcher runs only when the lock is given up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(100)
        threading.Thread(target=watch).start()
        is_rendering[0] = True
        scene.render(spp=1 << 24, time_limit=0.3)
        is_rendering[0] = False
        done.set()
        self.assertIn(True, saw_it)

    @on_every_device
    def test_ctrl_c_ends_an_endless_render_and_leaves_the_scene_whole(self, device):
        script = f"""
            signal.signal(signal.SIGINT, signal.default_int_handler)
            scene = with_card({device!r})
            scene.set_material(1, alpha=0.5)
            for mode, samples in zip({MODES}, (1 << 16, 1 << 16, 1 << 24)):
                before = scene.render(mode=mode, spp=2)["color"]
                threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
                try:
                    scene.render(mode=mode, spp=samples, size=(1024, 1024))
                except KeyboardInterrupt:
                    print(np.array_equal(scene.render(mode=mode, spp=2)["color"], before))
        """
        self.assertEqual(self.output_of(script), "True\n" * 3)

    def test_a_signals_handler_cannot_enter_the_scene(self):
        script = """
            scene = with_card("cpu", mode="path")
            signal.signal(signal.SIGALRM, lambda *_: scene.objects), signal.setitimer(signal.ITIMER_REAL, 0.2)
            try:
                scene.render(spp=1 << 24)
            except twinlight.UsageError as error:
                print(error)
        """
        self.assertIn("from within one of its own calls", self.output_of(script))

    def test_forked_workers_give_the_parents_bytes_on_all_their_threads(self):
        script = """
            scene = with_card("cpu", half=9, mode="path", spp=4, threads=4)
            def work(_):
                again = twinlight.render("card.gltf", device="cpu", size=(64, 64), spp=4, threads=4)
                pictures = scene.render()["color"].tobytes() + again["color"].tobytes()
                return pictures, len(os.listdir("/proc/self/task")) > 1 or len(os.sched_getaffinity(0)) == 1
            for _ in range(5):
                own = work(0)
                print(in_workers(work) == [own] * 3)
        """
        self.assertEqual(self.output_of(script), "True\n" * 5)

    def test_a_fork_during_a_render_is_refused_in_the_child(self):
        script = """
            scene = with_card("cpu", mode="path")
            thread = threading.Thread(target=lambda: scene.render(spp=1 << 24, time_limit=2))
            thread.start(), thread.join(0.5)
            def work(_):
                return outcome(scene.render)
            print(*in_workers(work), sep="\\n")
        """
        self.assertEqual(self.output_of(script).count("spawn the workers instead"), 3)

    @unittest.skipUnless(len(devices()) > 1, "it needs a GPU")
    def test_cuda_after_a_fork_says_to_spawn(self):
        script = """
            scene = with_card("cuda")
            frame = scene.render()
            def work(_):
                calls = scene.render, frame["color"].numpy, lambda: with_card("cuda")
                said = [outcome(call) for call in calls]
                said.append(str(with_card("cpu").render(passes="depth")["depth"].max()))
                return " ".join(said)
            print(*in_workers(work), scene.render(passes="depth")["depth"].max())
        """
        output = self.output_of(script)
        self.assertEqual((output.count("spawn the workers instead"), output.count("2.0")), (9, 4), output)
