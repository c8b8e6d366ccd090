"""Small scenes whose pictures can be worked out by hand."""

import contextlib
import importlib.util
import warnings

import numpy as np
import twinlight
from support import ProgramTest, card, devices

HAS_TORCH_ON_GPU = len(devices()) > 1 and importlib.util.find_spec("torch")
HEAD_ON = {"size": (64, 64), "eye": (0, 0, 0), "target": (0, 0, -1), "fov_y": 90}
GREY = {"color": (0.5, 0.5, 0.5), "specular": 0}
QUAD = [(0, 1, 2), (0, 2, 3)]


def with_card(device, z=-2, half=1, **options):
    scene = twinlight.Scene(device=device, **{"mode": "raster", **HEAD_ON, **options})
    scene.add_mesh(card(z, half), QUAD, name="card", **GREY)
    return scene


def translation(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def sheet(cells, phase=0.0):
    """A wavy square around z = -2, as vertices and faces."""
    x, y = np.meshgrid(*[np.linspace(-1.5, 1.5, cells + 1)] * 2)
    z = -2 + 0.3 * np.sin(3 * x + phase) * np.cos(2 * y)
    corner = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).reshape(-1, 1)
    faces = (corner + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1])).reshape(-1, 3)
    return np.dstack([x, y, z]).reshape(-1, 3).astype(np.float32), faces


class PythonTest(ProgramTest):
    """It runs within its folder, and a warning that it does not expect is an error."""

    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(warnings.catch_warnings(action="error", category=twinlight.RenderWarning))

    def assert_same(self, frame, expected):
        self.assertEqual(list(frame), list(expected))
        for name in frame:
            np.testing.assert_array_equal(frame[name], expected[name], name)


def on_every_device(test):
    def for_each(self):
        for device in devices():
            with self.subTest(device=device):
                test(self, device)

    return for_each
