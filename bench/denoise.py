"""Prints the denoiser's table: FLIP errors at 16 samples, beside those of Intel's Open Image Denoise."""

import argparse
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import flip_evaluator
import numpy as np
from oidn import OpenImageDenoise
from PIL import Image
from renders.frame import Camera, Frame
from renders.glb import Array
from renders.measurement import tone_mapped
from renders.timing import run
from renders.workloads import BOUNCES, WORKLOADS

SAMPLES, REFERENCE_SAMPLES = 16, 16384
WIDE, TALL = (640, 360), (360, 640)
WORKSHOP, SUNRISE = "env/aircraft_workshop_01_512.hdr", "env/spruit_sunrise_1k.hdr"
HEADER = f"""\
## Denoising: mean FLIP error at {SAMPLES} samples

| Scene | Noisy | twinlight | Open Image Denoise {{}} | Ratio |
|---|--:|--:|--:|--:|"""


@dataclass(frozen=True)
class Shot:
    model: str
    environment: str | None
    camera: Camera
    size: tuple[int, int]
    grey: float

    @staticmethod
    def of_workload(name: str, size: tuple[int, int]) -> "Shot":
        workload = WORKLOADS[name]
        return Shot(workload.model, workload.environment, workload.camera, size, workload.grey)


SHOTS = {
    "sponza": Shot.of_workload("sponza", WIDE),
    "staircase": Shot.of_workload("staircase", TALL),
    "bottle": Shot.of_workload("bottle", TALL),
    "chair": Shot("gltf/SheenChair.glb", SUNRISE, Camera((0.7, 0.7, 0.9), (0, 0.35, 0), 40), WIDE, 0.3),
    "car": Shot("gltf/ToyCar.glb", WORKSHOP, Camera((0.025, 0.02, 0.04), (0, 0.002, 0), 35), WIDE, 0.2),
    "lamp": Shot("gltf/IridescenceLamp.glb", WORKSHOP, Camera((0.4, 0.35, 0.8), (0, 0.23, 0), 40), TALL, 0.2),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run denoise", description=__doc__)
    add = parser.add_argument
    add("--twinlight", type=Path, default="build/twinlight", help="the program (default: %(default)s)")
    add(
        "--results",
        type=Path,
        default="build-peers/denoise",
        help="keeps the converged pictures, and one of each denoiser (default: %(default)s)",
    )
    add("--oidn", type=Path, help="the peer's shared library (default: the one in Blender's wheel)")
    add("--scenes", nargs="+", choices=SHOTS, default=SHOTS, help="default: all")
    return parser.parse_args()


def render(program: Path, shot: Shot, output: str, file: Path, *options: str, zoom: int = 1) -> Array:
    data = Path(os.environ["TWINLIGHT_DATA"])
    environment = data / shot.environment if shot.environment else None
    frame = Frame(shot.camera, environment, zoom * shot.size[0], zoom * shot.size[1], BOUNCES)
    run([program, "render", data / shot.model, *frame.options(), f"--output={output}={file}", *options])
    return np.asarray(np.load(file)[..., :3])


def row(name: str, program: Path, peer: OpenImageDenoise, results: Path, scratch: Path) -> str:
    shot, file = SHOTS[name], scratch / "picture.npy"
    converged = results / f"{name}.npy"
    if not converged.exists():
        render(program, shot, "color", converged, f"--spp={REFERENCE_SAMPLES}", "--seed=1")

    def shown(label: str, radiance: Array) -> Array:
        tones = tone_mapped(radiance, 4 * shot.grey) ** np.float32(1 / 2.2)
        Image.fromarray(np.round(255 * tones).astype(np.uint8)).save(results / f"{name}-{label}.png")
        return np.ascontiguousarray(tones)

    reference = shown("converged", np.load(converged)[..., :3])

    def error(label: str, radiance: Array) -> float:
        return float(flip_evaluator.evaluate(reference, shown(label, radiance), "LDR", applyMagma=False)[1])

    noisy = render(program, shot, "color", file, f"--spp={SAMPLES}")
    ours = error("twinlight", render(program, shot, "color", file, f"--spp={SAMPLES}", "--denoise=on"))
    albedo = render(program, shot, "albedo", file, f"--spp={SAMPLES}")
    # The peer wants normals that are filtered like the colour, and the pass has one sample.
    normal = render(program, shot, "normal", file, zoom=4).reshape(-1, 4, shot.size[0], 4, 3).mean((1, 3))
    theirs = min(
        error(label, peer.denoised(noisy, albedo, normal, has_clean_guides))
        for label, has_clean_guides in (("oidn", False), ("oidn-clean-guides", True))
    )
    return f"| {name} | {error('noisy', noisy):.4f} | {ours:.4f} | {theirs:.4f} | {ours / theirs:.2f} |"


def main() -> None:
    arguments = parse_arguments()
    arguments.results.mkdir(parents=True, exist_ok=True)
    peer = OpenImageDenoise(arguments.oidn)
    print(HEADER.format(peer.version), flush=True)
    for name in arguments.scenes:
        with tempfile.TemporaryDirectory() as scratch:
            print(row(name, arguments.twinlight, peer, arguments.results, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
