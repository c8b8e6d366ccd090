"""Renders a dataset's views again with pyrender: pyrender_peer.py DATASET OUTPUT MODEL..."""

import json
import os
import sys
from pathlib import Path

os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1")

import numpy as np
import pyrender
import trimesh
from PIL import Image

SIDE = 512
TO_Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]], float)


def translation(offset: list[float]) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def render_asset(renderer: pyrender.OffscreenRenderer, model: Path, dataset: Path, output: Path) -> None:
    cameras = json.loads((dataset / "transforms.json").read_text())
    loaded = trimesh.load(model, force="scene")
    loaded.apply_transform(translation(cameras["offset"]) @ np.diag([cameras["scale"]] * 3 + [1]) @ TO_Z_UP)
    scene = pyrender.Scene.from_trimesh_scene(loaded, bg_color=[0, 0, 0, 0], ambient_light=[0.05] * 3)
    scene.add(pyrender.PointLight(intensity=79.6), pose=translation([4, 1, 6]))
    scene.add(pyrender.DirectionalLight(intensity=4))
    camera = scene.add(pyrender.PerspectiveCamera(cameras["frames"][0]["camera_angle_x"]))
    output.mkdir(parents=True)
    for frame in cameras["frames"]:
        scene.set_pose(camera, np.array(frame["transform_matrix"]))
        color, _ = renderer.render(scene, pyrender.RenderFlags.RGBA | pyrender.RenderFlags.SKIP_CULL_FACES)
        Image.fromarray(color).save(output / frame["file_path"], compress_level=1)


def main() -> None:
    dataset, output, *models = map(Path, sys.argv[1:])
    renderer = pyrender.OffscreenRenderer(SIDE, SIDE)
    for model in models:
        try:
            render_asset(renderer, model, dataset / model.stem, output / model.stem)
            print(model.stem)
        except Exception as error:  # it and trimesh raise many kinds
            print(f"{model}: {error!r}", file=sys.stderr)


if __name__ == "__main__":
    main()
