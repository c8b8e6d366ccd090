"""Assets like those of a large collection: 200,000 triangles and three textures of 2048x2048."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from renders.glb import Array, Glb, Json

AROUND, ACROSS, TEXTURE_SIDE = 500, 200, 2048


def texture(dice: np.random.Generator, mean: Array, contrast: float) -> bytes:
    """Blotches with grain, which compress about as badly as a photograph."""
    blotches = Image.fromarray(dice.integers(0, 256, (48, 48, 3), np.uint8))
    smooth = np.array(blotches.resize((TEXTURE_SIDE,) * 2, Image.Resampling.BICUBIC), np.float32)
    texels = mean + contrast * (smooth - 128) + dice.integers(-2, 3, smooth.shape)
    file = io.BytesIO()
    Image.fromarray(texels.clip(0, 255).astype(np.uint8)).save(file, "PNG", compress_level=1)
    return file.getvalue()


def lumpy_torus(dice: np.random.Generator) -> dict[str, Array]:
    u, v = np.meshgrid(np.linspace(0, 1, AROUND + 1), np.linspace(0, 1, ACROSS + 1), indexing="ij")
    a, b = 2 * np.pi * u, 2 * np.pi * v
    tube = dice.uniform(0.4, 0.7) + 0.08 * np.sin(dice.integers(3, 12) * a) * np.sin(dice.integers(2, 7) * b)
    reach = 1 + tube * np.cos(b)
    positions = np.dstack([reach * np.cos(a), reach * np.sin(a), tube * np.sin(b)])
    normals = np.cross(np.gradient(positions, axis=0), np.gradient(positions, axis=1))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    return {"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": np.dstack([u, v])}


def write_asset(path: Path, seed: int) -> None:
    dice = np.random.default_rng(seed)
    views: list[Json] = []
    accessors: list[Json] = []
    glb = Glb(
        {"asset": {"version": "2.0"}, "buffers": [{}], "bufferViews": views, "accessors": accessors},
        bytearray(),
    )

    def add_view(data: bytes) -> int:
        views.append(glb.append(data))
        return len(views) - 1

    def add_array(values: Array, kind: str, component: int) -> int:
        extremes = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        accessors.append(
            {
                "bufferView": add_view(values.tobytes()),
                "componentType": component,
                "count": len(values),
                "type": kind,
                **extremes,
            }
        )
        return len(accessors) - 1

    attributes = {
        name: add_array(values.reshape(-1, values.shape[-1]).astype("<f4"), f"VEC{values.shape[-1]}", 5126)
        for name, values in lumpy_torus(dice).items()
    }
    first = (np.arange(AROUND)[:, None] * (ACROSS + 1) + np.arange(ACROSS)).reshape(-1, 1)
    corners = first + np.array([0, ACROSS + 1, ACROSS + 2, 0, ACROSS + 2, 1])
    indices = add_array(corners.reshape(-1, 1).astype("<u4"), "SCALAR", 5125)
    looks = (
        (dice.uniform(80, 180, 3), 0.6),
        (np.array([255, 130, 40]), 0.4),
        (np.array([128, 128, 250]), 0.1),
    )
    surface = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}
    glb.document.update(
        images=[{"bufferView": add_view(texture(dice, *look)), "mimeType": "image/png"} for look in looks],
        textures=[{"source": image} for image in range(3)],
        materials=[{"pbrMetallicRoughness": surface, "normalTexture": {"index": 2}}],
        meshes=[{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}],
        nodes=[{"mesh": 0}],
        scenes=[{"nodes": [0]}],
    )
    glb.write(path)


def generated_assets(folder: Path, count: int) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"torus{seed:03}.glb" for seed in range(count)]
    for seed, path in enumerate(paths):
        if not path.exists():
            write_asset(path, seed)
    return paths
