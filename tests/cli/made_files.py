"""Small files of each format, for tests to bend."""

import base64
import json
import struct
import zlib

from support import ProgramTest, card, gltf

TRIANGLE_OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
ZEROS = {"componentType": 5126, "count": 1 << 22, "type": "VEC3"}
SIDE = 16384


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def model(**parts):
    """A card whose positions are accessor 0. Lists of buffers, views and accessors are added to its own."""
    document = gltf(card())
    del document["scenes"]
    for key, value in parts.items():
        document[key] = document[key] + value if key in ("buffers", "bufferViews", "accessors") else value
    return document


def mesh_of(primitives, **more):
    return [{"primitives": primitives, **more}]


def textured(uris):
    numbers = range(len(uris))
    return model(
        images=[{"uri": uri} for uri in uris],
        textures=[{"source": i} for i in numbers],
        materials=[{"emissiveTexture": {"index": i}} for i in numbers],
        meshes=mesh_of([{"attributes": {"POSITION": 0}, "material": i} for i in numbers]),
    )


def png(width, height, rows=None):
    """Black, at one bit a pixel."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    data = zlib.compress(bytes((height if rows is None else rows) * (1 + (width + 7) // 8)))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def collada(nodes, more=""):
    return f"""<COLLADA version="1.4.1">{more}<library_nodes>{nodes}</library_nodes><library_visual_scenes>
        <visual_scene id="s"><node><instance_node url="#n0"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def text_fbx(children_and_parents):
    models = "".join(f'Model: {i}, "Model::m", "Null" {{\n}}\n' for i in dict(children_and_parents))
    links = "".join(f'C: "OO",{child},{parent}\n' for child, parent in children_and_parents)
    return (
        f"FBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nObjects: {{\n{models}}}\nConnections: {{\n{links}}}\n"
    )


def binary_fbx(records):
    """Each record is a name and properties, and lies within the one before."""
    end = 27 + sum(13 + len(name) + len(b"".join(properties)) for name, properties in records)
    data = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    for name, properties in records:
        joined = b"".join(properties)
        data += struct.pack("<IIIB", end, len(properties), len(joined), len(name)) + name + joined
    return data + bytes(13)


class FilesTest(ProgramTest):
    def put(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name
