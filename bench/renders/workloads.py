"""The scenes of the benchmark."""

from dataclasses import dataclass
from pathlib import Path

from .frame import Camera, Frame
from .glb import Glb

BOUNCES = 8


@dataclass(frozen=True)
class Workload:
    model: str
    environment: str | None
    camera: Camera
    sizes: dict[str, tuple[int, int]]  # by device
    peer_samples: dict[str, int]  # by device; a power of four suits every sampler
    grey: float  # the radiance that is tone mapped to a half

    def frame(self, data: Path, device: str) -> Frame:
        environment = data / self.environment if self.environment else None
        return Frame(self.camera, environment, *self.sizes[device], BOUNCES)

    def read_model(self, data: Path) -> Glb:
        """The bottle's display is turned off: Mitsuba would give it half its light samples."""
        glb = Glb.read(data / self.model)
        for material in glb.document["materials"]:
            if material.pop("emissiveTexture", None):
                del material["emissiveFactor"]
        return glb


WORKLOADS = {
    "sponza": Workload(
        model="bench/sponza.glb",
        environment="env/spruit_sunrise_1k.hdr",
        camera=Camera((-9, 2, -0.3), (10, 4.5, -0.3), 60),
        sizes={"cpu": (128, 72), "cuda": (1280, 720)},
        peer_samples={"cpu": 256, "cuda": 256},
        grey=0.01,
    ),
    "staircase": Workload(
        model="bench/staircase.glb",
        environment=None,
        camera=Camera((0.0324, 1.5267, 4.882), (0.0248, 1.5718, 3.883), 58.54),  # the file's own
        sizes={"cpu": (108, 192), "cuda": (720, 1280)},
        peer_samples={"cpu": 64, "cuda": 256},
        grey=0.1,
    ),
    "bottle": Workload(
        model="gltf/WaterBottle.glb",
        environment="env/aircraft_workshop_01_512.hdr",
        camera=Camera((0.2, 0.12, 0.33), (0, 0, 0), 40),
        sizes={"cpu": (216, 384), "cuda": (1080, 1920)},
        peer_samples={"cpu": 64, "cuda": 256},
        grey=0.2,
    ),
}
