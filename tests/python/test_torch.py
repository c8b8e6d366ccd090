"""Tensors and streams. It needs PyTorch and a GPU."""

import unittest

import numpy as np
import twinlight
from stage import HAS_TORCH_ON_GPU, HEAD_ON, QUAD, PythonTest, sheet, with_card
from support import card

if HAS_TORCH_ON_GPU:
    import torch


def stall():
    """Holds the current stream up for about 0.1 s."""
    torch.cuda._sleep(200_000_000)


@unittest.skipUnless(HAS_TORCH_ON_GPU, "it needs PyTorch and a GPU")
class TorchTest(PythonTest):
    def test_results_are_shared_in_place(self):
        frame = with_card("cuda").render(passes=["color", "id"])
        for name, dtype in (("color", torch.float32), ("display", torch.uint8), ("id", torch.uint32)):
            tensor = torch.from_dlpack(frame[name])
            self.assertEqual(
                (tensor.device.type, tensor.dtype, tensor.shape), ("cuda", dtype, frame[name].shape)
            )
            self.assertEqual(tensor.data_ptr(), torch.from_dlpack(frame[name]).data_ptr())
            np.testing.assert_array_equal(tensor.cpu().numpy(), frame[name])
        self.assertEqual(
            torch.as_tensor(frame["color"], device="cuda").data_ptr(),
            torch.from_dlpack(frame["color"]).data_ptr(),
        )

    def test_another_stream_waits_for_a_result_which_then_stays(self):
        for mode in ("raster", "path"):
            scene = with_card("cuda", mode=mode, size=(1024, 1024), spp=256)
            scene.render(eye=(1, 0, 0))
            stall()
            frame = scene.render()
            with torch.cuda.stream(torch.cuda.Stream()):
                kept = torch.from_dlpack(frame["color"])
                copy = kept.clone()
            expected = frame["color"].numpy()
            del frame
            scene.render(eye=(0, 1, 0)), torch.cuda.synchronize()
            self.assertEqual(expected[512, 512, 3], 1)
            for tensor in (copy, kept):
                np.testing.assert_array_equal(tensor.cpu().numpy(), expected)

    def test_a_dropped_tensor_is_not_reused_before_its_readers_have_run(self):
        scene = with_card("cuda")
        for stream in (torch.cuda.current_stream(), torch.cuda.Stream()):
            frame = scene.render(passes="depth")
            with torch.cuda.stream(stream):
                depth = torch.from_dlpack(frame["depth"])
                stall()
                farthest = depth.max()
            del frame, depth
            scene.render(passes="depth", eye=(0, 0, 1)), torch.cuda.synchronize()
            self.assertEqual(farthest.item(), 2)

    def test_a_queued_frame_keeps_its_environment(self):
        scene = with_card("cuda")
        expected = [scene.render(env=env)["color"].numpy() for env in ((1, 0, 0), "studio")]
        stall()
        frames = [scene.render(env=env) for env in ("studio", (1, 0, 0))]
        np.testing.assert_array_equal([frame["color"].numpy() for frame in frames], expected[::-1])

    def test_inputs_are_read_in_the_order_of_the_callers_stream(self):
        scene = with_card("cuda")
        vertices = torch.tensor(card(), dtype=torch.float32, device="cuda")
        origins, down = torch.zeros(1, 3, device="cuda"), torch.tensor([[0, 0, -1.0]], device="cuda")
        for step, stream in enumerate(
            (torch.cuda.current_stream(), torch.cuda.Stream(), torch.cuda.Stream())
        ):
            torch.cuda.synchronize()
            with torch.cuda.stream(stream):
                stall(), vertices[:, 2].fill_(-3 - step)
                scene.set_vertices(1, vertices)
                vertices[:, 2].fill_(-99), stall(), origins[:, 2].fill_(step)
                self.assertEqual(scene.cast_rays(origins, down)["distance"][0], 3 + 2 * step)

    def test_tensors_of_any_type_layout_and_place_are_taken(self):
        vertices, faces = (torch.from_numpy(array) for array in sheet(9))
        for device in ("cpu", "cuda"):
            scene = twinlight.Scene(device=device, mode="raster", **HEAD_ON)
            scene.add_mesh(vertices.cuda().requires_grad_(), faces.cuda(), color=torch.ones(3) / 2)
            expected = scene.render(passes="depth")
            for given in (
                vertices,
                vertices.cuda().double(),
                vertices.cuda().T.contiguous().T.requires_grad_(),
            ):
                scene.set_vertices(1, vertices * 2), scene.set_vertices(1, given)
                self.assert_same(scene.render(passes="depth"), expected)
            cameras = twinlight.Cameras.opengl(camera_to_world=torch.eye(4, device="cuda"))
            self.assert_same(scene.render(cameras, passes="depth"), expected)

    def test_results_may_go_back_in(self):
        scene = twinlight.Scene(device="cuda")
        scene.add_mesh(card(), QUAD)
        points = scene.cast_rays(np.array(card(0, 0.5)), [(0, 0, -1)] * 4)["position"]
        scene.set_vertices(1, points)
        np.testing.assert_allclose(scene.vertices(), card(-2, 0.5), 1e-6)

    def test_a_full_gpu_is_an_error_unless_the_choice_is_auto(self):
        job = "render card.gltf --mode raster --spp 1 --size 8192x8192 -o depth=a.npy -o normal=b.npy"
        options = {"mode": "raster", "spp": 1, "size": (8192, 8192), "passes": ["depth", "normal"]}
        scene = with_card("cuda")
        self.addCleanup(torch.cuda.empty_cache)
        ballast = torch.empty(torch.cuda.mem_get_info()[0] - (900 << 20), dtype=torch.uint8, device="cuda")
        self.assert_fails(f"{job} --device cuda", 3, "the GPU is out of memory")
        self.assertRegex(
            self.run_program(job).stderr, "(?s)out of memory, so the CPU renders instead.* on cpu"
        )
        with self.assertRaisesRegex(twinlight.DeviceError, "the GPU is out of memory"):
            scene.render(**options)
        with self.assertWarnsRegex(twinlight.RenderWarning, "so the CPU renders instead"):
            np.testing.assert_array_equal(
                twinlight.render("card.gltf", **options)["depth"], self.read("a.npy")
            )
        del ballast
        self.assertEqual(scene.render(passes="depth")["depth"].max(), 2)

    def test_the_gpus_memory_stays_flat(self):
        scene = with_card("cuda", size=(512, 512))
        for count in (100, 10_000):
            free = torch.cuda.mem_get_info()[0]
            for step in range(count):
                scene.set_vertices(1, card(-2 - step % 3))
                torch.from_dlpack(scene.render()["color"]).sum()
        self.assertLess(free - torch.cuda.mem_get_info()[0], 40 << 20)
