"""Whole batches, from starting the process to the last file."""

import itertools
import math
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from renders.glb import Array
from renders.timing import run

REFERENCE_SAMPLES = 1024
CORES = len(os.sched_getaffinity(0))


def seconds_of(*commands: list[str | Path]) -> float:
    """Side by side."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(commands)) as pool:
        list(pool.map(run, commands))
    return time.perf_counter() - start


def pictures_in(dataset: Path) -> Array:
    """Laid over black."""
    pictures = np.array([Image.open(path) for path in sorted(dataset.glob("*/*.png"))], np.float32)
    return pictures[..., :3] * pictures[..., 3:] / 255


def error_between(dataset: Path, reference: Path) -> float:
    return math.sqrt(np.square(pictures_in(dataset) - pictures_in(reference)).mean(dtype=float))


def peer(name: str) -> list[str | Path]:
    return [sys.executable, Path(__file__).with_name(f"{name}_peer.py")]


@dataclass
class Contest:
    program: Path
    results: Path

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.results / name, ignore_errors=True)
        return self.results / name

    def loads(self, model: Path) -> bool:
        return (
            subprocess.run([self.program, "check", model], capture_output=True, check=False).returncode == 0
        )

    def batch(self, models: list[Path], options: str, output: str = "twinlight") -> float:
        """Gives its seconds. A model may be listed several times."""
        rows = ["path,name"]
        for number, model in enumerate(models):
            quoted = str(model.absolute()).replace('"', '""')
            rows.append(f'"{quoted}",{model.stem}{"" if models.index(model) == number else f"-{number}"}')
        listing = self.results / "assets.csv"
        listing.write_text("\n".join(rows))
        return seconds_of([self.program, "batch", f"@{listing}", "-o", self.fresh(output), *options.split()])

    def suit_pyrender(self, models: list[Path]) -> list[Path]:
        """Those that it renders without an error."""
        self.batch(models, "--device=cpu --mode=raster --cameras=ring --views=1")
        names = run(
            [*peer("pyrender"), self.results / "twinlight", self.fresh("pyrender"), *models]
        ).splitlines()
        return [model for model in models if model.stem in names]

    def pyrender(self, models: list[Path]) -> float:
        """With the cameras of the last batch, and a process for each core."""
        command = [*peer("pyrender"), self.results / "twinlight", self.fresh("pyrender")]
        return seconds_of(*([*command, *models[core::CORES]] for core in range(min(CORES, len(models)))))

    def cycles(self, models: list[Path], samples: int, denoiser: str, output: str = "cycles") -> float:
        """With the cameras of the last batch."""
        return seconds_of(
            [*peer("cycles"), str(samples), denoiser, self.results / "twinlight", self.fresh(output), *models]
        )

    def own_error(self, models: list[Path], views: int) -> float:
        options = f"--device=cpu --cameras=ring --elevation=30 --views={views}"
        self.batch(models, f"{options} --spp={REFERENCE_SAMPLES}", "twinlight-reference")
        self.batch(models, options)
        return error_between(self.results / "twinlight", self.results / "twinlight-reference")

    def samples_for_cycles(self, models: list[Path], denoiser: str, error: float) -> int:
        """The fewest that give no larger error in the views of the last batch."""
        reference = self.results / "cycles-reference"
        if not reference.exists():
            self.cycles(models, REFERENCE_SAMPLES, "high", "cycles-unfinished")
            (self.results / "cycles-unfinished").rename(reference)
        coarse = math.inf
        for samples in (1 << power for power in itertools.count(3)):
            self.cycles(models, samples, denoiser)
            fine = error_between(self.results / "cycles", reference)
            print(
                f"Cycles, denoiser {denoiser}, {samples} samples: {fine:.3f} against {error:.3f}",
                file=sys.stderr,
            )
            if fine <= error or 4 * samples >= REFERENCE_SAMPLES:
                break
            coarse = fine
        if fine > error or coarse == math.inf:
            return samples
        return int(samples / 2 ** (math.log(error / fine) / math.log(coarse / fine)))
