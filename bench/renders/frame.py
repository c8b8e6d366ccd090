"""What every renderer is asked to draw."""

from dataclasses import dataclass
from pathlib import Path

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Camera:
    """In glTF's space, with +Y up."""

    eye: Point
    target: Point
    fov_y: float


@dataclass(frozen=True)
class Frame:
    camera: Camera
    environment: Path | None
    width: int
    height: int
    bounces: int  # 0 is direct light

    def options(self) -> list[str]:
        """Those that make twinlight trace this frame."""
        values = {
            "mode": "path",
            "size": f"{self.width}x{self.height}",
            "bounces": self.bounces,
            "eye": ",".join(map(str, self.camera.eye)),
            "target": ",".join(map(str, self.camera.target)),
            "fov-y": self.camera.fov_y,
            "env": self.environment or "none",
        }
        return [f"--{name}={value}" for name, value in values.items()]
