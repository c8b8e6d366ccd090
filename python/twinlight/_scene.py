"""Rendering: once, or again and again from a scene that stays on its device."""

import math
import operator
import os
from collections.abc import Callable, Iterable
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core, _meshes
from ._arrays import Array, points, shaped, stream_handle, wrapped
from ._cameras import Cameras, affine
from ._errors import UsageError
from ._frame import Frame
from ._options import Options, option_bytes, toml_keys

Key = int | str
"""The number of an object or a material, counted from 1 as in the passes, or its name."""


def _number_of(kind: str, key: Key, names_of: Callable[[], list[str]]) -> int:
    if not isinstance(key, str):
        if not 0 <= (number := operator.index(key)) < 2**32:
            raise UsageError(f"there is no {kind} {number}; they are counted from 1")
        return number
    numbers = [number for number, name in enumerate(names_of(), 1) if name == key]
    if not numbers:
        raise UsageError(f"there is no {kind} {key!r}; the scene's first are {names_of()[:10]}")
    if len(numbers) > 1:
        raise UsageError(f"several {kind}s are named {key!r}; give one of their numbers, {numbers[:10]}")
    return numbers[0]


def _job(passes: Iterable[str], cameras: Cameras | None) -> tuple[list[str], _core.Cameras | None]:
    if not isinstance(cameras, Cameras | None):
        raise UsageError("cameras: name their convention, with Cameras.opencv(...) or Cameras.opengl(...)")
    return passes.split(",") if isinstance(passes, str) else list(
        passes
    ), cameras._native if cameras else None


def _paired(origins: Any, directions: Any) -> list[Any]:
    """One vector serves all rays."""
    counts = [np.shape(values)[:-1] for values in (origins, directions)]
    rows = max(*counts, (1,))
    return [
        np.broadcast_to(shaped("rays", values, np.float32, "3", "1 x 3"), (*rows, 3))
        if count in ((), (1,)) and count != rows and (0,) not in counts
        else values
        for values, count in zip((origins, directions), counts, strict=True)
    ]


def render(
    source: Any,
    *,
    passes: Iterable[str] = ("color",),
    cameras: Cameras | None = None,
    **options: Unpack[Options],
) -> Frame:
    """Renders a model or a scene file as `twinlight render` does, or something of trimesh's."""
    if not isinstance(source, str | os.PathLike):
        return Scene(source, **options).render(passes=passes, cameras=cameras)
    return Frame(_core.render(source, option_bytes(options), *_job(passes, cameras), 0))


class Scene:
    """A scene that stays on its device, to be changed and rendered many times.

    It starts empty, or from a model, a scene file or something of trimesh's. The options choose the device,
    and are the defaults of every render. A `stream` is one of PyTorch or CuPy, or a handle; by default it is
    PyTorch's current one.
    """

    def __init__(self, source: Any = None, **options: Unpack[Options]) -> None:
        is_file = isinstance(source, str | os.PathLike)
        if is_file and not os.fspath(source):
            raise UsageError("the input's name is empty")
        self._world = _core.World(source if is_file else "", option_bytes(options))
        self._gpu = self._world.gpu
        if source is not None and not is_file:
            self.add_trimesh(source)

    @property
    def device(self) -> str:
        return "cpu" if self._gpu is None else f"cuda:{self._gpu}"

    @property
    def objects(self) -> list[str]:
        """Their names. The first has the id 1."""
        return self._world.object_names()

    @property
    def materials(self) -> list[str]:
        return self._world.material_names()

    def vertices(self, of: Key = 1) -> NDArray[np.float32]:
        """A copy of an object's N x 3 vertices, before its transform."""
        return self._world.vertices(self._object(of))

    def faces(self, of: Key = 1) -> NDArray[np.uint32]:
        """Its triangles, in the order of the `triangle` pass."""
        return self._world.triangles(self._object(of))

    def transform(self, of: Key = 1) -> NDArray[np.float64]:
        return np.reshape(self._world.transform(self._object(of)), (4, 4))

    def add_mesh(
        self,
        vertices: Any,
        faces: Any = None,
        *,
        normals: Any = None,
        smooth: bool = False,
        colors: Any = None,
        uvs: Any = None,
        texture: Any = None,
        name: str | None = None,
        transform: Any = None,
        **material: object,
    ) -> int:
        """Adds an object, with a material of the same name, and gives its id.

        `faces` are triangles or lines; without them, the vertices are points. Triangles are flat, unless they
        have `normals` or are `smooth`. Other keywords are those of a scene file's material.
        """
        vertices = shaped("vertices", vertices, np.float32, "N x 3")
        placement = None if transform is None else affine("transform", transform)
        if placement is not None and not (
            placement.ndim == 2
            and (np.abs(placement) <= np.finfo(np.float32).max).all()
            and np.allclose(placement[3], (0, 0, 0, 1), 0, 1e-7)
        ):
            raise UsageError("transform: expected one finite matrix, with 0, 0, 0, 1 as its last row")
        number = self._world.add_mesh(
            vertices,
            None if faces is None else _meshes.indices(faces, len(vertices)),
            None if normals is None else shaped("normals", normals, np.float32, "N x 3"),
            bool(smooth),
            None if colors is None else _meshes.linear_colors(colors),
            None if uvs is None else shaped("uvs", uvs, np.float32, "N x 2"),
            None if texture is None else _meshes.texels(texture),
            name or "",
            toml_keys(material),
        )
        if placement is not None:
            self._world.set_transforms([number], placement)
        return number

    def add_trimesh(self, source: Any, **keywords: Any) -> list[int]:
        """Adds a mesh, point cloud or scene with its base colours. Keywords are those of `add_mesh`."""
        outer = affine("transform", keywords.pop("transform", np.eye(4)))
        return [
            self.add_mesh(**part | keywords | {"transform": outer @ part.get("transform", np.eye(4))})
            for part in list(_meshes.trimesh_parts(source, "smooth" not in keywords))
        ]

    def set_vertices(self, of: Key, vertices: Any, normals: Any = None, *, stream: Any = None) -> None:
        """Moves an object's vertices, and keeps its faces. Smooth normals follow, unless some are given."""
        handle = stream_handle(stream, self._gpu)
        self._world.set_vertices(
            self._object(of),
            points("vertices", vertices, self._gpu, handle),
            None if normals is None else points("normals", normals, self._gpu, handle),
            handle,
        )

    def set_transform(self, of: Key | Iterable[Key], transform: Any) -> None:
        """Places an object in the world by a 4 x 4 matrix, or N objects by N matrices."""
        keys = of if isinstance(of, Iterable) and not isinstance(of, str) else [of]
        self._world.set_transforms([self._object(key) for key in keys], affine("transform", transform))

    def set_material(self, of: Key, /, **keys: object) -> None:
        """Changes a material by the keys of a scene file's, as in `roughness=0.2`. The rest stays."""
        self._world.set_material(_number_of("material", of, self._world.material_names), toml_keys(keys))

    def add_light(self, type: str, **keys: object) -> None:
        """Adds a light by the keys of a scene file's. As there, the studio then stays off."""
        self._world.add_light(toml_keys({"type": type, **keys}))

    def clear_lights(self) -> None:
        """Removes suns, points and spots. Rectangles and discs are objects, with a material that glows."""
        self._world.clear_lights()

    def render(
        self,
        cameras: Cameras | None = None,
        *,
        passes: Iterable[str] = ("color",),
        stream: Any = None,
        **options: Unpack[Options],
    ) -> Frame:
        """Renders these cameras, or the one that the options describe."""
        handle = stream_handle(stream, self._gpu)
        return Frame(self._world.render(option_bytes(options), *_job(passes, cameras), handle))

    def cast_rays(
        self, origins: Any, directions: Any, *, max_distance: float | None = None, stream: Any = None
    ) -> dict[str, Array]:
        """Finds the first triangle on each of N rays, from either side. One vector may serve all.

        Gives `distance`, `position`, `normal`, `id`, `material` and `triangle` as in the passes, and the
        `barycentric` weights of the second and third corners. All are 0 for a miss.
        """
        handle = stream_handle(stream, self._gpu)
        origins, directions = _paired(origins, directions)
        rays = (
            points("origins", origins, self._gpu, handle),
            points("directions", directions, self._gpu, handle),
        )
        return wrapped(
            self._world.cast_rays(*rays, math.inf if max_distance is None else max_distance, handle)
        )

    def _object(self, key: Key) -> int:
        return _number_of("object", key, self._world.object_names)

    def __repr__(self) -> str:
        return f"Scene(objects={len(self.objects)}, materials={len(self.materials)}, device={self.device!r})"
