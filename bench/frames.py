"""Prints the table of ray-traced frames, as `twinlight bench` times them."""

import argparse
import json
import os
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from renders.timing import run

NAVE = "--eye=-9,2,-0.3 --target=10,4.5,-0.3 --fov-y=60 --size=1920x1080"
STAGES = ("visibility", "camera rays", "bounce rays", "shadow rays", "shading", "film", "denoise")
HEADER = f"""\
| Work | Frame, ms | {" | ".join(stage.capitalize() for stage in STAGES)} | Build, ms | Memory, MB |
|---|{"--:|" * (len(STAGES) + 3)}"""

SceneText = Callable[[Path], str]  # from the folder of models


def model(name: str, more: str = "") -> SceneText:
    return lambda data: f"[[model]]\npath = {json.dumps(str(data / name))}\n{more}"


SUN_AND_SKY = """\
[[light]]
type = "sun"
direction = [0.3, -1, 0.15]
intensity = 10
angular_diameter = 0.53
[environment]
color = [1, 1.3, 2]
"""


def point_lights(count: int) -> str:
    """Strewn through Sponza, with the same power in all."""
    dice = random.Random(0)
    places = ([dice.uniform(-12, 12), dice.uniform(0.3, 9), dice.uniform(-5, 5)] for _ in range(count))
    return "".join(
        f'[[light]]\ntype = "point"\nposition = {at}\nintensity = {100 / count}\n' for at in places
    )


def dragons(data: Path, side: int = 34) -> str:
    def place(i: int) -> str:
        return f"translate = [{i % side / 4}, 0, {i // side / 4}]\nrotate = [0, {40 * i}, 0]\n"

    return "".join(model("bench/dragon.glb", place(i))(data) for i in range(side * side))


SPONZA, NOISY = "bench/sponza.glb", "--mode=path --spp=4 --bounces=4 --denoise=off"
FRAMES: dict[str, tuple[SceneText, str]] = {
    "Sponza, `path`, 4 samples, 4 bounces": (model(SPONZA, SUN_AND_SKY), f"{NAVE} {NOISY}"),
    "The same with 10 point lights": (model(SPONZA, point_lights(10)), f"{NAVE} {NOISY}"),
    "The same with 10,000": (model(SPONZA, point_lights(10000)), f"{NAVE} {NOISY}"),
    "Sponza, `hybrid`, 1 sample, denoised": (model(SPONZA, SUN_AND_SKY), f"{NAVE} --mode=hybrid --spp=1"),
    "The same with `--bounces 1`": (model(SPONZA, SUN_AND_SKY), f"{NAVE} --mode=hybrid --spp=1 --bounces=1"),
    "A billion triangles in 1156 dragons, as the first row": (
        dragons,
        f"--eye=-0.5,1,-0.5 --target=2,0,2 --size=1920x1080 {NOISY}",
    ),
    "Staircase, `path`, 720x1280, 16 samples, denoised": (
        model("bench/staircase.glb"),
        "--mode=path --size=720x1280 --spp=16",
    ),
    "WaterBottle, `path` with its defaults": (model("gltf/WaterBottle.glb"), "--mode=path"),
}


def row(name: str, program: Path, device: str, scene: Path) -> str:
    text, options = FRAMES[name]
    scene.write_text(text(Path(os.environ["TWINLIGHT_DATA"]).resolve()))
    report = json.loads(run([program, "bench", scene, f"--device={device}", "--json", *options.split()]))
    timed = report["runs"][0]
    stages = [f"{timed['stages_ms'][stage]:.2f}" if stage in timed["stages_ms"] else "" for stage in STAGES]
    cells = [
        f"{timed['frame_ms']['median']:.2f}",
        *stages,
        f"{timed['build_ms']:.0f}",
        f"{timed['memory_mb']:.0f}",
    ]
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run frames", description=__doc__)
    add = parser.add_argument
    add("--twinlight", type=Path, default="build/twinlight", help="the program (default: %(default)s)")
    add("--devices", nargs="+", default=["cpu"], help="bench/run gives those that can be used")
    add("--only", default="", help="run the rows whose names contain this")
    arguments = parser.parse_args()
    for device in arguments.devices:
        print(f"## Ray-traced frames: {device}\n\n{HEADER}", flush=True)
        for name in (name for name in FRAMES if arguments.only in name):
            with tempfile.TemporaryDirectory() as scratch:
                print(row(name, arguments.twinlight, device, Path(scratch) / "scene.toml"), flush=True)
        print()


if __name__ == "__main__":
    main()
