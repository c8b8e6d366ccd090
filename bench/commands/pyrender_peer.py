"""One picture from pyrender, with one light: pyrender_peer.py MODEL PICTURE"""

import sys

import numpy as np
import pyrender
import trimesh
from PIL import Image

model = trimesh.load(sys.argv[1], force="scene")
scene = pyrender.Scene.from_trimesh_scene(model, bg_color=[0, 0, 0, 0], ambient_light=[0.1] * 3)
pose = np.eye(4)
pose[:3, 3] = model.centroid + np.array([0, 0, 1.4 * model.scale])
scene.add(pyrender.PerspectiveCamera(np.radians(40)), pose=pose)
scene.add(pyrender.DirectionalLight(intensity=3), pose=pose)
color, _ = pyrender.OffscreenRenderer(512, 512).render(scene, pyrender.RenderFlags.RGBA)
Image.fromarray(color).save(sys.argv[2], compress_level=1)
