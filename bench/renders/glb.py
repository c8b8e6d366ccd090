"""A binary glTF file, to edit and to read arrays from."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[Any]

COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


@dataclass
class Glb:
    document: Json
    binary: bytearray

    @classmethod
    def read(cls, path: Path) -> Self:
        data = path.read_bytes()
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        return cls(json.loads(data[20:end]), bytearray(data[end + 8 :]))

    def write(self, path: Path) -> None:
        text = json.dumps(self.document).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)

    def bytes_of(self, view: Json) -> bytes:
        start = view.get("byteOffset", 0)
        return bytes(self.binary[start : start + view["byteLength"]])

    def append(self, data: bytes) -> Json:
        """Returns the buffer view that holds the data."""
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        self.document["buffers"][0]["byteLength"] = len(self.binary)
        return view

    def array(self, index: int) -> Array:
        """An accessor, with a row for each element."""
        accessor = self.document["accessors"][index]
        view = self.document["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        strides = (view.get("byteStride", width * kind.itemsize), kind.itemsize)
        shape = (accessor["count"], width)
        return np.ndarray(shape, kind, self.bytes_of(view), accessor.get("byteOffset", 0), strides)

    def image_file(self, texture: Json) -> bytes:
        """The PNG or JPEG behind one of a material's textures."""
        image = self.document["images"][self.document["textures"][texture["index"]]["source"]]
        return self.bytes_of(self.document["bufferViews"][image["bufferView"]])
