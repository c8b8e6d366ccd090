"""One picture from f3d, with its defaults for a model: f3d_peer.py MODEL PICTURE"""

import sys

import f3d

engine = f3d.Engine.create_egl()
engine.window.size = 512, 512
engine.scene.add(sys.argv[1])
engine.window.render_to_image(True).save(sys.argv[2])
