"""A renderer's error and time at one sample count, and what lies between two such counts."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from .glb import Array
from .timing import CLOCKS, Seconds


@dataclass(frozen=True)
class Measurement:
    samples: float
    error: float
    mean: float  # radiance
    render: Seconds  # without loading or building trees
    process: Seconds  # start, load, render and write


def tone_mapped(radiance: Array, grey: float) -> Array:
    """Reinhard et al. 2002, "Photographic Tone Reproduction for Digital Images". No firefly exceeds 1."""
    return np.asarray(radiance / (radiance + grey))


def error_and_mean(files: list[Path], grey: float, preview: Path) -> tuple[float, float]:
    """Of pictures that differ only in their seed. The first is also written to look at.

    Their variance estimates the squared distance of one picture from the mean of endlessly many.
    """
    pictures = np.array([np.load(file)[..., :3] for file in files])
    tones = tone_mapped(pictures, grey)
    Image.fromarray(np.round(255 * tones[0]).astype(np.uint8)).save(preview, compress_level=1)
    return math.sqrt(tones.var(axis=0, ddof=1).mean(dtype=float)), float(pictures.mean(dtype=float))


def at_error(error: float, coarse: Measurement, fine: Measurement) -> Measurement:
    """Error follows a power of the sample count between the two, and time follows a line."""
    along = math.log(error / coarse.error) / math.log(fine.error / coarse.error)
    samples = coarse.samples * (fine.samples / coarse.samples) ** along
    share = (samples - coarse.samples) / (fine.samples - coarse.samples)

    def between(first: Seconds, second: Seconds) -> Seconds:
        return {clock: first[clock] + share * (second[clock] - first[clock]) for clock in CLOCKS}

    render, process = between(coarse.render, fine.render), between(coarse.process, fine.process)
    return Measurement(samples, error, fine.mean, render, process)
