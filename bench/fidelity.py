"""Distances to established renderers, on scenarios of the Khronos glTF render fidelity suite."""

import argparse
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

RENDERED_WIDTH, COMPARED_WIDTH = 256, 128
RASTERIZER = "gltf-sample-viewer"
# Against the glTF specification, this one blends its masked and its opaque cards.
WRONG_GOLDENS = {"reference/AlphaBlendModeTest/blender-cycles.webp"}

INTO_ACES = np.array([[0.59719, 0.35458, 0.04823], [0.076, 0.90834, 0.01566], [0.0284, 0.13383, 0.83777]])
FROM_ACES = np.array(
    [[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]]
)


def tone_mapped(linear: NDArray[np.float32]) -> Image.Image:
    """As the suite does: Stephen Hill's fit of ACES, and a plain gamma."""
    c = linear / 0.6 @ INTO_ACES.T
    c = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.432951) + 0.238081)
    return Image.fromarray(np.rint(255 * np.clip(c @ FROM_ACES.T, 0, 1) ** (1 / 2.2)).astype(np.uint8))


def distance(picture: Image.Image, golden: Image.Image) -> float:
    """The mean difference in steps of 255, where the golden is opaque."""
    size = (COMPARED_WIDTH, round(COMPARED_WIDTH * golden.height / golden.width))
    ours, theirs = (np.array(one.resize(size, Image.Resampling.BOX), float) for one in (picture, golden))
    return float(abs(ours - theirs[..., :3])[theirs[..., 3] == 255].mean())


@dataclass
class Scenario:
    name: str
    arguments: list[str]
    goldens: dict[str, Image.Image]  # by renderer

    def render(self, twinlight: str, device: str, mode: str) -> Image.Image:
        with tempfile.TemporaryDirectory() as folder:
            output = f"{folder}/color.npy"
            command = [twinlight, "render", *self.arguments, "--device", device, "--mode", mode, "-o", output]
            subprocess.run(command, check=True, capture_output=True)
            return tone_mapped(np.load(output)[..., :3])

    def nearest(self, twinlight: str, device: str, mode: str) -> tuple[float, str]:
        """`path` meets the rasterizer only where no path tracer has a golden."""
        picture = self.render(twinlight, device, mode)
        rivals = [name for name in self.goldens if mode != "path" or name != RASTERIZER] or [RASTERIZER]
        return min((distance(picture, self.goldens[name]), name) for name in rivals)


def scenarios(data: Path) -> list[Scenario]:
    found = []
    for entry in json.loads((data / "reference/scenarios.json").read_text()):
        paths = [path for path in entry["goldens"] if path not in WRONG_GOLDENS]
        goldens = {Path(path).stem: Image.open(data / path).convert("RGBA") for path in paths}
        width, height = next(iter(goldens.values())).size
        theta, phi = np.radians([entry["orbit"]["theta"], entry["orbit"]["phi"]])
        back = np.array([np.sin(phi) * np.sin(theta), np.cos(phi), np.sin(phi) * np.cos(theta)])
        target = np.array([entry["target"][axis] for axis in "xyz"], float)
        options = {
            "size": f"{RENDERED_WIDTH}x{round(RENDERED_WIDTH * height / width)}",
            "eye": ",".join(map(str, target + entry["orbit"]["radius"] * back)),
            "target": ",".join(map(str, target)),
            "fov-y": entry["verticalFoV"],
            "env": data / entry["environment"],
            "background": "env" if entry["renderSkybox"] else "transparent",
        }
        arguments = [str(data / entry["model"]), *(f"--{key}={value}" for key, value in options.items())]
        found.append(Scenario(entry["name"], arguments, goldens))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run fidelity", description=__doc__)
    parser.add_argument("--twinlight", required=True, help="the program")
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    modes = ("path", "hybrid", "raster")
    print(f"| Scenario | {' | '.join(modes)} |\n|---|---|---|---|")
    for scenario in scenarios(Path(os.environ["TWINLIGHT_DATA"])):
        results = (scenario.nearest(given.twinlight, given.device, mode) for mode in modes)
        print(f"| {scenario.name} | {' | '.join(f'{steps:.1f} {name}' for steps, name in results)} |")


if __name__ == "__main__":
    main()
