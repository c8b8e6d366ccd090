"""A small writer of binary glTF."""

import json
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Triple = tuple[float, float, float]

FLOAT, UNSIGNED_SHORT = 5126, 5123


@dataclass(frozen=True)
class Shape:
    positions: Floats
    normals: Floats
    triangles: NDArray[np.int64]
    uvs: Floats | None = None


@dataclass(frozen=True)
class Material:
    color: Triple
    roughness: float
    metallic: float = 0
    specular: float = 1
    texture: NDArray[np.uint8] | None = None  # sRGB, as rows by columns by 3


def encode_png(pixels: NDArray[np.uint8]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = pixels.shape
    # Filter 2 stores each row as its difference from the row above.
    differences = np.diff(pixels, axis=0, prepend=np.zeros_like(pixels[:1]))
    rows = b"".join(b"\x02" + row.tobytes() for row in differences)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")


class Model:
    def __init__(self) -> None:
        self._lists: dict[str, list[dict[str, Any]]] = {}
        self._bytes = bytearray()
        self._primitives: list[tuple[Shape, dict[str, Any]]] = []

    def add(
        self, name: str, shape: Shape, material: Material, at: Triple = (0, 0, 0), scale: float = 1
    ) -> None:
        primitive = {**self._primitive(shape), "material": self._material(name, material)}
        mesh = self._append("meshes", {"primitives": [primitive]})
        self._append("nodes", {"name": name, "mesh": mesh, "translation": at, "scale": [scale] * 3})

    def write(self, path: Path) -> None:
        document = {
            "asset": {"version": "2.0", "generator": "twinlight assets/make_assets.py"},
            "extensionsUsed": ["KHR_materials_specular"],
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self._lists["nodes"])))}],
            "buffers": [{"byteLength": len(self._bytes)}],
            **self._lists,
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self._bytes), b"BIN") + self._bytes
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)

    def _append(self, kind: str, entry: dict[str, Any]) -> int:
        self._lists.setdefault(kind, []).append(entry)
        return len(self._lists[kind]) - 1

    def _view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self._bytes), "byteLength": len(data)}
        self._bytes += data + b"\0" * (-len(data) % 4)
        return self._append("bufferViews", view)

    def _attribute(self, values: Floats) -> int:
        # Rounding hides the last bits of sin and cos, which differ between machines. Adding 0 removes -0.
        floats = (values.round(6) + 0.0).astype("<f4")
        accessor = {"componentType": FLOAT, "count": len(floats), "type": f"VEC{floats.shape[1]}"}
        extremes = {"min": floats.min(axis=0).tolist(), "max": floats.max(axis=0).tolist()}
        return self._append("accessors", {"bufferView": self._view(floats.tobytes()), **accessor, **extremes})

    def _primitive(self, shape: Shape) -> dict[str, Any]:
        """Stores a shape once, however often it is added."""
        for known, primitive in self._primitives:
            if known is shape:
                return primitive
        attributes = {"POSITION": self._attribute(shape.positions), "NORMAL": self._attribute(shape.normals)}
        if shape.uvs is not None:
            attributes["TEXCOORD_0"] = self._attribute(shape.uvs)
        view = self._view(shape.triangles.astype("<u2").tobytes())
        indices = {
            "bufferView": view,
            "componentType": UNSIGNED_SHORT,
            "count": shape.triangles.size,
            "type": "SCALAR",
        }
        primitive = {"attributes": attributes, "indices": self._append("accessors", indices)}
        self._primitives.append((shape, primitive))
        return primitive

    def _material(self, name: str, material: Material) -> int:
        surface: dict[str, Any] = {
            "baseColorFactor": [*material.color, 1],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        if material.texture is not None:
            image = {"bufferView": self._view(encode_png(material.texture)), "mimeType": "image/png"}
            surface["baseColorTexture"] = {
                "index": self._append("textures", {"source": self._append("images", image)})
            }
        extensions = {"KHR_materials_specular": {"specularFactor": material.specular}}
        return self._append(
            "materials", {"name": name, "pbrMetallicRoughness": surface, "extensions": extensions}
        )
