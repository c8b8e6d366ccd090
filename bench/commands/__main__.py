"""Prints how long whole commands take on the CPU, from start to exit, beside f3d and pyrender."""

import argparse
import importlib.util
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

PEERS = ("f3d", "pyrender")
ON_LLVMPIPE = {"PYOPENGL_PLATFORM": "egl", "EGL_PLATFORM": "surfaceless", "LIBGL_ALWAYS_SOFTWARE": "1"}


def median_ms(*command: str | Path) -> float:
    """Of five runs, after one that fills the caches of files and shaders."""
    times = []
    for _ in range(6):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=os.environ | ON_LLVMPIPE)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run commands", description=__doc__)
    parser.add_argument("--twinlight", type=Path, default="build/twinlight")
    parser.add_argument("--results", type=Path, default="build-peers/commands", help="where the pictures go")
    parser.add_argument("--models", nargs="+", default=["gltf/WaterBottle.glb", "gltf/SheenChair.glb"])
    arguments = parser.parse_args()
    arguments.results.mkdir(parents=True, exist_ok=True)

    print("## Whole commands on the CPU, in ms\n\n| Work | twinlight | f3d | pyrender |\n|---|--:|--:|--:|")
    print(f"| `--version` | {median_ms(arguments.twinlight, '--version'):.1f} | | |")
    for name in arguments.models:
        model = Path(os.environ["TWINLIGHT_DATA"], name)
        options = "--mode=raster", "--size=512x512", "--device=cpu"
        own = median_ms(
            arguments.twinlight, "render", model, *options, "-o", arguments.results / f"{model.stem}.png"
        )
        cells = [f"{model.stem}, 512x512, `raster`", f"{own:.0f}"]
        for peer in PEERS:
            if not importlib.util.find_spec(peer):
                cells.append("not installed")
                continue
            script = Path(__file__).with_name(f"{peer}_peer.py")
            others = median_ms(sys.executable, script, model, arguments.results / f"{model.stem}-{peer}.png")
            cells.append(f"{others:.0f}, or {others / own:.1f}x")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
