"""Prints how long calls from Python take. On a GPU, results end as PyTorch's tensors."""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import twinlight
from numpy.typing import NDArray

GEOMETRY = ("depth", "id")


class Bench:
    def __init__(self, device: str) -> None:
        self.device = device
        self.wait: Callable[[], None] = lambda: None
        self.take: Callable[[Any], Any] = np.asarray
        self.put: Callable[[Any], Any] = np.asarray
        if device != "cpu":
            import torch

            self.wait, self.take = torch.cuda.synchronize, torch.from_dlpack
            self.put = lambda array: torch.from_numpy(array).cuda()

    def print_row(self, work: str, call: Callable[[], Any]) -> None:
        """Alone, each call waits for its result. In a loop, only the last of twenty does."""

        def median_ms(calls: int) -> float:
            times: list[float] = []
            while len(times) < 3 or (sum(times) * calls < 0.4 and len(times) < 1000):
                self.wait()
                start = time.perf_counter()
                for _ in range(calls):
                    for array in call().values():
                        self.take(array)
                self.wait()
                times.append((time.perf_counter() - start) / calls)
            return 1000 * statistics.median(times)

        call()
        alone = median_ms(1)
        print(f"| {work} | {alone:.3f} | {median_ms(20 if alone < 20 else 1):.3f} |", flush=True)


def spiral(count: int, center: NDArray[Any], radius: float) -> NDArray[np.float64]:
    """Poses all around, with OpenGL's axes."""
    height, turn = 0.9 - 0.9 * (2 * np.arange(count) + 1) / count, np.arange(count) * np.pi * (3 - 5**0.5)
    back = np.c_[np.cos(turn) * np.sqrt(1 - height**2), height, np.sin(turn) * np.sqrt(1 - height**2)]
    right = np.c_[np.sin(turn), np.zeros(count), -np.cos(turn)]
    return np.stack([right, np.cross(back, right), back, center + radius * back], -1)


def time_small_scene(bench: Bench) -> None:
    scene = twinlight.Scene(
        device=bench.device, mode="raster", size=(64, 64), eye=(0, 0, 3), target=(0, 0, 0)
    )
    scene.add_mesh([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [(0, 1, 2), (0, 2, 3)])
    bench.print_row("A square, 64x64, depth", lambda: scene.render(passes=["depth"]))
    bench.print_row("The same, colour and display", scene.render)

    def after(change: Callable[[], None]) -> Callable[[], twinlight.Frame]:
        def call() -> twinlight.Frame:
            change()
            return scene.render()

        return call

    bench.print_row("The same, after a new transform", after(lambda: scene.set_transform(1, np.eye(4))))
    bench.print_row("The same, after a new material", after(lambda: scene.set_material(1, roughness=0.3)))


def time_dragon(bench: Bench, model: Path) -> None:
    scene = twinlight.Scene(model, device=bench.device, mode="raster", fov_y=60)
    local = scene.vertices()
    points = local @ scene.transform()[:3, :3].T + scene.transform()[:3, 3]
    center, size = (points.min(0) + points.max(0)) / 2, float(np.linalg.norm(np.ptp(points, axis=0)))
    poses = spiral(256, center, 0.9 * size)
    poses = np.concatenate([poses, np.tile([0.0, 0, 0, 1], (256, 1, 1))], 1)
    bench.print_row(
        "256 views of the dragon, 256x256, depth and ids",
        lambda: scene.render(
            twinlight.Cameras.opengl(camera_to_world=poses), passes=GEOMETRY, size=(256, 256)
        ),
    )

    shapes = [
        bench.put(local + np.float32(0.01 * size) * np.sin(local[:, ::-1] * 20 / size + step))
        for step in (0, 1)
    ]
    view: twinlight.Options = {
        "size": (1920, 1080),
        "eye": (center + size * np.array([0, 0.09, 0.517])).tolist(),
        "target": center.tolist(),
    }

    def bent(passes: tuple[str, ...], **options: Any) -> twinlight.Frame:
        shapes.reverse()
        scene.set_vertices(1, shapes[0])
        return scene.render(passes=passes, **view, **options)

    bench.print_row("The dragon, 1080p, depth and ids", lambda: scene.render(passes=GEOMETRY, **view))
    bench.print_row("The same, with new vertices", lambda: bent(GEOMETRY))
    bench.print_row("The same, shaded with one sample", lambda: bent(("display",), spp=1))

    dice = np.random.default_rng(0)
    origins = (center + size * dice.normal(size=(1_000_000, 3))).astype(np.float32)
    rays = (
        bench.put(origins),
        bench.put((points[dice.integers(0, len(points), len(origins))] - origins).astype(np.float32)),
    )
    bench.print_row("A million scattered rays at the dragon", lambda: scene.cast_rays(*rays))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run calls", description=__doc__)
    parser.add_argument(
        "--devices", nargs="*", default=["cpu"], help="bench/run gives those that can be used"
    )
    data = Path(os.environ["TWINLIGHT_DATA"])
    for device in parser.parse_args().devices:
        print(f"## Python: {device}\n\n| Call | Alone, ms | In a loop, ms |\n|---|--:|--:|")
        bench = Bench(device)
        time_small_scene(bench)
        time_dragon(bench, data / "bench/dragon.glb")
        print_whole_render(bench, data / "gltf/WaterBottle.glb")
        print()


def print_whole_render(bench: Bench, model: Path) -> None:
    bench.print_row(
        "`twinlight.render` of WaterBottle, 512x512, `raster`",
        lambda: twinlight.render(model, mode="raster", size=(512, 512), device=bench.device),
    )


if __name__ == "__main__":
    main()
