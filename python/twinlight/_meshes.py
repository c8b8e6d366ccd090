"""The arrays of a mesh as the library takes them, also from trimesh."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import shaped
from ._errors import UsageError


def indices(faces: Any, vertex_count: int) -> NDArray[np.uint32]:
    given = shaped("faces", faces, None, "N x 3", "N x 2")
    if given.size == 0:
        raise UsageError("faces: there are none; for points, leave them out")
    if given.dtype.kind not in "iu":
        raise UsageError(f"faces: expected whole numbers, and got {given.dtype}")
    if not 0 <= given.min() <= given.max() < vertex_count:
        raise UsageError(f"faces: they run from {given.min()} to {given.max()}, with {vertex_count} vertices")
    return given.astype(np.uint32, copy=False)


def _with_alpha(colors: NDArray[Any], opaque: int) -> NDArray[Any]:
    if colors.shape[-1] == 4:
        return colors
    return np.concatenate([colors, np.full_like(colors[..., :1], opaque)], -1)


def _bytes_of(name: str, values: NDArray[Any]) -> NDArray[np.uint8]:
    if values.min(initial=0) < 0 or values.max(initial=0) > 255:
        raise UsageError(f"{name}: whole numbers must be from 0 to 255")
    return values.astype(np.uint8, copy=False)


def _check_floats(name: str, values: NDArray[Any]) -> None:
    if values.max(initial=0) > 1.5:
        raise UsageError(f"{name}: floats run from 0 to 1; for 0 to 255, give them as uint8")


def linear_colors(colors: Any) -> NDArray[np.float32]:
    """Whole numbers are sRGB, and floats are linear."""
    given = shaped("colors", colors, None, "N x 3", "N x 4")
    if given.dtype.kind not in "iu":
        _check_floats("colors", given)
        return _with_alpha(given, 1).astype(np.float32, copy=False)
    if given.dtype != np.uint8 and given.max(initial=0) == 1:
        raise UsageError("colors: whole numbers run from 0 to 255; for 0 to 1, give them as floats")
    levels = _with_alpha(_bytes_of("colors", given), 255) / np.float32(255)
    rgb = levels[:, :3]
    rgb[:] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)  # IEC 61966-2-1
    return np.asarray(levels, np.float32)


def texels(texture: Any) -> NDArray[np.uint8]:
    """Of a picture in sRGB, such as one of Pillow's."""
    if isinstance(texture, str | os.PathLike):
        raise UsageError('texture: expected a picture\'s values; for a file, give color={"image": NAME}')
    picture = texture.convert("RGBA") if hasattr(texture, "convert") else texture
    given = shaped("texture", picture, None, "H x W x 3", "H x W x 4")
    if given.dtype.kind not in "iu":
        _check_floats("texture", given)
        given = np.rint(given.clip(0, 1) * 255)
    return _with_alpha(_bytes_of("texture", given), 255)


def _look_of(material: Any) -> dict[str, Any]:
    if not hasattr(material, "baseColorFactor"):
        if material.image is not None:
            return {"texture": material.image}
        return {"color": material.diffuse[:3] / 255}
    picture = material.baseColorTexture
    factor = np.ones(4) if material.baseColorFactor is None else material.baseColorFactor / 255
    return {
        "texture": picture.convert("RGB") if picture and material.alphaMode in (None, "OPAQUE") else picture,
        "color": factor[:3],
        "alpha": factor[3] if material.alphaMode == "BLEND" else None,
        "roughness": material.roughnessFactor,
        # Without its texture, a factor of 1 would make all of it metal.
        "metallic": material.metallicFactor if material.metallicRoughnessTexture is None else None,
    }


def _keywords_of(geometry: Any, takes_normals: bool) -> dict[str, Any]:
    if not hasattr(geometry, "faces"):
        if not hasattr(geometry, "colors") or hasattr(geometry, "entities"):
            raise UsageError(
                f"expected a file's name, or a mesh, point cloud or scene of trimesh: {geometry!r}"
            )
        return {"vertices": geometry.vertices, "colors": geometry.colors if len(geometry.colors) else None}
    visual = geometry.visual
    if visual.kind == "face":
        return {
            "vertices": geometry.triangles.reshape(-1, 3),
            "faces": np.arange(geometry.faces.size).reshape(-1, 3),
            "colors": visual.face_colors.repeat(3, axis=0),
        }
    keywords = {"vertices": geometry.vertices, "faces": geometry.faces}
    # As in trimesh's own exports: those of a file, but none that it would have to make up.
    if takes_normals and "vertex_normals" in geometry._cache:
        keywords["normals"] = geometry.vertex_normals
    if visual.kind == "vertex":
        keywords["colors"] = visual.vertex_colors
    if visual.kind == "texture":
        keywords |= _look_of(visual.material)
        if (colors := visual.vertex_attributes.get("color")) is not None:  # glTF's, which are linear
            keywords["colors"] = colors[:, :3] / (
                np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else 1
            )
        if visual.uv is None:
            keywords["texture"] = None
        else:
            keywords["uvs"] = visual.uv * (1, -1) + (0, 1)  # trimesh's v runs up
    return keywords


def trimesh_parts(source: Any, takes_normals: bool) -> Iterator[dict[str, Any]]:
    """The keywords of `Scene.add_mesh` for each placed geometry."""
    if not hasattr(source, "graph"):
        yield _keywords_of(source, takes_normals)
        return
    for node in source.graph.nodes_geometry:
        transform, geometry = source.graph[node]
        yield _keywords_of(source.geometry[geometry], takes_normals) | {
            "name": str(node),
            "transform": transform,
        }
