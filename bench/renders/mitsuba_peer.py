"""Renders what mitsuba_export.py wrote."""

import json
from pathlib import Path

import drjit as dr
import mitsuba as mi
import numpy as np

from .frame import Frame
from .glb import Array, Json

VARIANTS = {"cpu": "llvm_ad_rgb", "cuda": "cuda_ad_rgb"}


class Renderer:
    def __init__(self, folder: Path, frame: Frame, device: str) -> None:
        mi.set_variant(VARIANTS[device])
        self.name = f"Mitsuba {mi.__version__}, {mi.variant()}"
        mi.file_resolver().prepend(str(folder))
        scene = {
            "type": "scene",
            # Mitsuba's depth also counts the camera's ray and the light's.
            "integrator": {"type": "path", "max_depth": frame.bounces + 2},
            "sensor": sensor(frame),
            **json.loads((folder / "scene.json").read_text()),
        }
        if frame.environment:
            scene["environment"] = {
                "type": "envmap",
                "filename": str(frame.environment),
                "mis_compensation": True,  # off by default, but less noisy
                "to_world": mi.ScalarTransform4f().rotate((0, 1, 0), 90),  # puts the map's middle at +X
            }
        self.scene = mi.load_dict(scene)

    def render(self, samples: int, seed: int) -> None:
        self.result = mi.render(self.scene, spp=samples, seed=seed)
        dr.eval(self.result)
        dr.sync_thread()

    def picture(self) -> Array:
        return np.array(self.result)


def sensor(frame: Frame) -> Json:
    return {
        "type": "perspective",
        "fov": frame.camera.fov_y,
        "fov_axis": "y",
        "to_world": mi.ScalarTransform4f().look_at(frame.camera.eye, frame.camera.target, (0, 1, 0)),
        "sampler": {"type": "multijitter"},  # reaches a given error sooner than Mitsuba's others
        "film": {"type": "hdrfilm", "width": frame.width, "height": frame.height, "rfilter": {"type": "box"}},
    }
