"""The staircase of the benchmarks, in materials that twinlight and Mitsuba 3 both have.

Run with the benchmarks' packages installed, this file writes the reference that test_reference.py reads:
python staircase.py cpu|cuda PICTURES
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from support import GREY, REPOSITORY

sys.path.append(str(REPOSITORY / "bench"))
from renders.frame import Frame
from renders.workloads import WORKLOADS

FRAME = Frame(WORKLOADS["staircase"].camera, environment=None, width=36, height=64, bounces=16)
ROWS, COLUMNS = 8, 4  # of regions
SAMPLES = 256
REFERENCE = Path(__file__).with_suffix(".txt")


def model():
    """Paint and wood lose their gloss, and metal is polished: the two layer a coat differently, and Mitsuba
    drops the light that bounces between microfacets. Geometry, textures, glass and the light stay."""
    glb = WORKLOADS["staircase"].read_model(Path(os.environ["TWINLIGHT_DATA"]))
    for material in glb.document["materials"]:
        pbr, extensions = material["pbrMetallicRoughness"], material.setdefault("extensions", {})
        if pbr["metallicFactor"]:
            pbr["roughnessFactor"] = 0.1
        elif "KHR_materials_transmission" not in extensions:
            extensions.update(GREY["extensions"])
    return glb


def region_means(picture):
    """A row of R, G and B for each region."""
    regions = picture[..., :3].reshape(ROWS, FRAME.height // ROWS, COLUMNS, FRAME.width // COLUMNS, 3)
    return regions.mean((1, 3), float).reshape(-1, 3)


def write_reference(device, count):
    from renders.decompress import decompressed
    from renders.mitsuba_export import export
    from renders.mitsuba_peer import Renderer

    with tempfile.TemporaryDirectory() as folder:
        export(decompressed(model()), Path(folder))
        mitsuba = Renderer(Path(folder), FRAME, device)
    pictures = []
    for seed in range(count):
        mitsuba.render(SAMPLES, seed)
        pictures.append(region_means(mitsuba.picture()))
    header = (
        f"{mitsuba.name}: {count} pictures of {SAMPLES} samples.\n"
        "Each row is a region: its mean RGB, then the standard deviation of one picture's."
    )
    table = np.hstack([np.mean(pictures, axis=0), np.std(pictures, axis=0, ddof=1)])
    np.savetxt(REFERENCE, table, "%.6f", header=header)


if __name__ == "__main__":
    write_reference(sys.argv[1], int(sys.argv[2]))
