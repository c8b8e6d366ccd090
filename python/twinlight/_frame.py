"""What a render gives."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Array, wrapped
from ._errors import UsageError
from ._options import FilePath


class Frame(Mapping[str, Array]):
    """Arrays by the name of their pass. They stay valid for as long as they are held."""

    def __init__(self, native: _core.Frame) -> None:
        self._native, self._passes = native, wrapped(native.passes())

    def __getitem__(self, name: str) -> Array:
        if name not in self._passes:
            raise KeyError(f"the frame has no pass {name!r}, but {', '.join(self)}; add it to passes=[...]")
        return self._passes[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._passes)

    def __len__(self) -> int:
        return len(self._passes)

    @property
    def camera_to_world(self) -> NDArray[np.float64]:
        """Of the first view, with OpenGL's axes."""
        return np.reshape(self._native.camera_to_world, (4, 4))

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """Of the first view, as in OpenCV. An orthographic one has pixels per unit as its focal lengths."""
        fx, fy, cx, cy = self._native.intrinsics
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    def save(self, file: FilePath, name: str | None = None, view: int = 0) -> None:
        """Writes a pass as `twinlight render -o NAME=FILE` does: by default the colour, or the only one."""
        if name is None:
            if len(self) > 1 and "display" not in self:
                raise UsageError(f"name the pass to save: {' or '.join(self)}")
            name = next(iter(self)) if len(self) == 1 else "color"
        if view < 0:
            raise UsageError(f"the frame has no view {view}; its first is 0")
        self._native.save(file, name, view)

    def __reduce__(self) -> tuple[Any, ...]:
        passes, native = {name: np.asarray(array) for name, array in self.items()}, self._native
        return _restored, (passes, native.camera_to_world, native.intrinsics, native.depth_scale)

    def _repr_png_(self) -> bytes | None:
        return self._native.encode("view.png", "display") if "display" in self else None

    def _repr_jpeg_(self) -> bytes | None:
        """In false colour."""
        return None if "display" in self else self._native.encode("view.jpg", next(iter(self)))

    def __repr__(self) -> str:
        return f"Frame({', '.join(f'{name}={array.shape}' for name, array in self.items())})"


def _restored(*parts: Any) -> Frame:
    return Frame(_core.Frame(*parts))
