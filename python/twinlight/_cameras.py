"""Cameras as matrices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import shaped
from ._errors import UsageError


class Cameras:
    """One camera or N, from `opencv` or `opengl`. With N, every pass of the frame has that axis first.

    Matrices act on column vectors. A pose is 4 x 4 or 3 x 4, and holds a rotation and a translation.
    """

    def __init__(self, *parts: Any) -> None:
        self._parts, self._native = parts, _core.Cameras(*parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Cameras, self._parts

    @classmethod
    def opencv(
        cls, *, world_to_camera: Any = None, camera_to_world: Any = None, intrinsics: Any = None
    ) -> "Cameras":
        """They have +Y down and look along +Z. In the 3 x 3 `intrinsics`, pixel centres lie on integers."""
        return cls._of(True, world_to_camera, camera_to_world, intrinsics, None)

    @classmethod
    def opengl(
        cls,
        *,
        world_to_camera: Any = None,
        camera_to_world: Any = None,
        projection: Any = None,
        intrinsics: Any = None,
    ) -> "Cameras":
        """They have +Y up and look along -Z. The near and far planes of the `projection` are ignored."""
        return cls._of(False, world_to_camera, camera_to_world, intrinsics, projection)

    @classmethod
    def _of(cls, are_opencv: bool, inward: Any, outward: Any, intrinsics: Any, projection: Any) -> "Cameras":
        if (inward is None) == (outward is None):
            raise UsageError("cameras need either world_to_camera or camera_to_world")
        is_inward = outward is None
        poses = affine("world_to_camera", inward) if is_inward else affine("camera_to_world", outward)
        if intrinsics is not None:
            intrinsics = shaped("intrinsics", intrinsics, np.float64, "3 x 3", "N x 3 x 3")
        if projection is not None:
            projection = shaped("projection", projection, np.float64, "4 x 4", "N x 4 x 4")
        return cls(poses, are_opencv, is_inward, intrinsics, projection)


def affine(name: str, values: Any) -> NDArray[np.float64]:
    """One or N, each 4 x 4."""
    matrices = shaped(name, values, np.float64, "4 x 4", "N x 4 x 4", "3 x 4", "N x 3 x 4")
    if matrices.shape[-2] == 4:
        return matrices
    return np.concatenate([matrices, np.broadcast_to([0.0, 0, 0, 1], (*matrices.shape[:-2], 1, 4))], -2)
