"""A rasterizer and path tracer for NVIDIA GPUs and CPUs.

frame = twinlight.render("model.glb", mode="raster", size=(512, 512), passes=["color", "depth"])
frame.save("model.png")
depth = frame["depth"]
"""

from . import _core
from ._arrays import Array, GpuArray
from ._cameras import Cameras
from ._errors import DeviceError, Error, FileError, RenderWarning, UsageError
from ._frame import Frame
from ._options import Options
from ._scene import Scene, render

__version__ = _core.VERSION
__all__ = [
    "Array",
    "Cameras",
    "DeviceError",
    "Error",
    "FileError",
    "Frame",
    "GpuArray",
    "Options",
    "RenderWarning",
    "Scene",
    "UsageError",
    "render",
]
