"""Turns a glTF model into Mitsuba's files: meshes, textures, and scene.json to name them.

It covers what the benchmark's models use: nodes without children, and one set of repeating textures.
"""

import io
import json
from collections import defaultdict
from pathlib import Path

import mitsuba as mi
import numpy as np
from PIL import Image

from .glb import Array, Glb, Json

PLY_PROPERTIES = {"POSITION": ("x", "y", "z"), "NORMAL": ("nx", "ny", "nz"), "TEXCOORD_0": ("u", "v")}
LEVELS = np.arange(256) / 255


def to_linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def rgb(value: list[float]) -> Json:
    return {"type": "rgb", "value": value}


def diffuse_gain(plastic: Json) -> float:
    """What makes white `roughplastic` reflect all light, as glTF's dielectric does."""
    mi.set_variant("scalar_rgb")

    def albedo(diffuse: float) -> float:
        bsdf = mi.load_dict({**plastic, "diffuse_reflectance": diffuse})
        place, total, count = mi.SurfaceInteraction3f(), 0.0, 20000
        for numbers in np.random.default_rng(0).random((count, 5)).tolist():
            place.wi = mi.warp.square_to_cosine_hemisphere(numbers[:2])
            total += bsdf.sample(mi.BSDFContext(), place, numbers[2], numbers[3:])[1][0]
        return total / count

    of_coat = albedo(0.0)
    return (1 - of_coat) / (albedo(1.0) - of_coat)


class Materials:
    """Mitsuba cannot scale a texture or pick its channel, so both are done here."""

    def __init__(self, glb: Glb, folder: Path) -> None:
        self.glb, self.folder = glb, folder
        self.texture_count = 0

    def texels(self, texture: Json) -> Array:
        return np.asarray(Image.open(io.BytesIO(self.glb.image_file(texture))).convert("RGBA"))

    def bitmap(self, texels: Array, levels: Array, *, raw: bool = True) -> Json:
        """`levels` has a new value, from 0 to 1, for each old byte. It may have a column a channel."""
        table = np.round(levels * 255).astype(np.uint8)
        name = f"texture{self.texture_count}.png"
        self.texture_count += 1
        mapped = table[texels] if table.ndim == 1 else table[texels, range(3)]
        Image.fromarray(mapped).save(self.folder / name, compress_level=1)
        return {"type": "bitmap", "filename": name, "raw": raw}

    def base_color(self, pbr: Json, gain: float = 1) -> Json:
        factor = [gain * channel for channel in pbr.get("baseColorFactor", [1, 1, 1])[:3]]
        if "baseColorTexture" not in pbr:
            return rgb(factor)
        levels = to_srgb(np.minimum(to_linear(LEVELS)[:, None] * factor, 1))
        return self.bitmap(self.texels(pbr["baseColorTexture"])[..., :3], levels, raw=False)

    def packed(self, pbr: Json, factor_name: str, channel: int) -> Json | float:
        factor = float(pbr.get(factor_name, 1))
        if "metallicRoughnessTexture" not in pbr or factor == 0:
            return factor
        return self.bitmap(self.texels(pbr["metallicRoughnessTexture"])[..., channel], LEVELS * factor)

    def reflector(self, material: Json) -> Json:
        pbr = material["pbrMetallicRoughness"]
        metallic = self.packed(pbr, "metallicFactor", 2)
        if metallic == 0 and extension(material, "specular").get("specularFactor") == 0:
            return {"type": "diffuse", "reflectance": self.base_color(pbr)}
        roughness = self.packed(pbr, "roughnessFactor", 1)
        if metallic == 0 and isinstance(roughness, float):
            # It is less noisy than the principled material, but takes no map of roughness.
            coat = {"distribution": "ggx", "alpha": roughness**2, "int_ior": 1.5, "ext_ior": 1.0}
            plastic = {"type": "roughplastic", **coat}
            return {**plastic, "diffuse_reflectance": self.base_color(pbr, diffuse_gain(plastic))}
        color = self.base_color(pbr)
        return {"type": "principled", "base_color": color, "metallic": metallic, "roughness": roughness}

    def bsdf(self, material: Json) -> Json:
        if extension(material, "transmission"):
            return {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0}
        bsdf = self.reflector(material)
        if "normalTexture" in material:
            normals = self.bitmap(self.texels(material["normalTexture"])[..., :3], LEVELS)
            bsdf = {"type": "normalmap", "normalmap": normals, "bsdf": bsdf}
        bsdf = {"type": "twosided", "bsdf": bsdf}
        if material.get("alphaMode") == "MASK":
            alpha = self.texels(material["pbrMetallicRoughness"]["baseColorTexture"])[..., 3]
            opacity = self.bitmap(alpha, material.get("alphaCutoff", 0.5) <= LEVELS)
            bsdf = {"type": "mask", "opacity": opacity, "bsdf": bsdf}
        return bsdf


def extension(material: Json, name: str) -> Json:
    return dict(material.get("extensions", {}).get(f"KHR_materials_{name}", {}))


def emitter(material: Json) -> Json:
    """The entry that makes a shape glow, if it does."""
    if "emissiveFactor" not in material:
        return {}
    strength = extension(material, "emissive_strength").get("emissiveStrength", 1)
    return {"emitter": {"type": "area", "radiance": rgb([c * strength for c in material["emissiveFactor"]])}}


def placed_vertices(glb: Glb, node: Json, attributes: dict[str, int]) -> Array:
    """A row for each vertex, in world space."""
    *axis, cosine = node.get("rotation", (0, 0, 0, 1))
    scale = np.array(node.get("scale", (1, 1, 1)))

    def rotated(vectors: Array) -> Array:
        return np.asarray(vectors + 2 * np.cross(axis, np.cross(axis, vectors) + cosine * vectors))

    columns = {name: glb.array(attributes[name]) for name in PLY_PROPERTIES if name in attributes}
    columns["POSITION"] = rotated(columns["POSITION"] * scale) + node.get("translation", 0)
    if "NORMAL" in columns:
        normals = rotated(columns["NORMAL"] / scale)
        columns["NORMAL"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    return np.hstack(list(columns.values()))


def write_ply(path: Path, attributes: tuple[str, ...], pieces: list[tuple[Array, Array]]) -> None:
    """Joins pieces of vertices and indices."""
    starts = np.cumsum([0] + [len(vertices) for vertices, _ in pieces])
    corners = np.vstack([indices + start for (_, indices), start in zip(pieces, starts[:-1], strict=True)])
    faces = np.insert(corners.reshape(-1, 3).astype("<u4").view(np.uint8), 0, 3, axis=1)
    header = [
        "ply\nformat binary_little_endian 1.0",
        f"element vertex {starts[-1]}",
        *(f"property float {name}" for attribute in attributes for name in PLY_PROPERTIES[attribute]),
        f"element face {len(faces)}",
        "property list uchar uint vertex_indices\nend_header\n",
    ]
    rows = np.vstack([vertices for vertices, _ in pieces]).astype("<f4")
    path.write_bytes("\n".join(header).encode() + rows.tobytes() + faces.tobytes())


def export(glb: Glb, folder: Path) -> None:
    """Primitives of one material become one shape, as Mitsuba is faster with fewer."""
    groups = defaultdict(list)
    for node in glb.document["nodes"]:
        for primitive in glb.document["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            attributes = tuple(name for name in PLY_PROPERTIES if name in primitive["attributes"])
            piece = placed_vertices(glb, node, primitive["attributes"]), glb.array(primitive["indices"])
            groups[primitive["material"], attributes].append(piece)

    materials, shapes = Materials(glb, folder), {}
    for number, ((index, attributes), pieces) in enumerate(groups.items()):
        name, material = f"shape{number}", glb.document["materials"][index]
        write_ply(folder / f"{name}.ply", attributes, pieces)
        shapes[name] = {
            "type": "ply",
            "filename": f"{name}.ply",
            "face_normals": "NORMAL" not in attributes,
            "bsdf": materials.bsdf(material),
            **emitter(material),
        }
    (folder / "scene.json").write_text(json.dumps(shapes, indent=1))
