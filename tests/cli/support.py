"""Runs the twinlight on PATH in a folder of its own, on models small enough to work out by hand."""

import base64
import copy
import functools
import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

REPOSITORY = Path(__file__).resolve().parents[2]
MODES = ("raster", "hybrid", "path")

# The pixel in column x of 64 looks along ((x - 31.5) / 32, ., -1).
HEAD_ON = "--size 64x64 --eye 0,0,0 --target 0,0,-1 --fov-y 90"

GREY = {
    "name": "grey",
    "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0},
    "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
}


@functools.cache
def devices():
    listing = json.loads(subprocess.check_output(["twinlight", "devices", "--json"]))
    return [device["device"] for device in listing["devices"] if device["problem"] is None]


def card(z=-2, half=1):
    """A square that faces +Z."""
    return [(-half, -half, z), (half, -half, z), (half, half, z), (-half, half, z)]


def triangulated(quadrilaterals):
    """Every four corners become six."""
    return np.array(quadrilaterals, "<f4").reshape(-1, 4, 3)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def gltf(corners, sun=None, name="card", material=GREY):
    """Quadrilaterals, and maybe a sun of that intensity that shines along -Z."""
    positions = triangulated(corners)
    uri = "data:application/octet-stream;base64," + base64.b64encode(positions.tobytes()).decode()
    extremes = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_specular", "KHR_lights_punctual"],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [copy.deepcopy(material)],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(positions), "type": "VEC3", **extremes}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": positions.nbytes}],
        "buffers": [{"uri": uri, "byteLength": positions.nbytes}],
    }
    if sun is not None:
        document["extensions"] = {
            "KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": sun}]}
        }
        document["nodes"][0]["extensions"] = {"KHR_lights_punctual": {"light": 0}}
    return document


class ProgramTest(unittest.TestCase):
    """Each test starts in a folder that holds only card.gltf."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("card.gltf", gltf(card()))

    def write(self, name, document):
        (self.folder / name).write_text(json.dumps(document))

    def run_program(self, arguments, code=0, environment=None):
        """A value of None in the environment unsets that variable."""
        variables = {k: v for k, v in {**os.environ, **(environment or {})}.items() if v is not None}
        command = ["twinlight", *shlex.split(arguments)]
        result = subprocess.run(
            command, cwd=self.folder, env=variables, capture_output=True, text=True, timeout=300
        )
        self.assertEqual(result.returncode, code, f"{arguments}\n{result.stderr}")
        return result

    def json_from(self, arguments):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self.run_program(f"{arguments} --json").stdout, parse_constant=refuse)

    def assert_fails(self, arguments, code, naming, environment=None):
        """With one line that names the cause, and with every file left as it was."""
        before = self.files()
        result = self.run_program(arguments, code, environment)
        self.assertRegex(result.stderr, r"\Aerror: [^\n]+\n\Z")
        self.assertIn(naming, result.stderr)
        self.assertEqual(result.stdout, "")
        self.assertEqual(self.files(), before)

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def read(self, name):
        if name.endswith(".npy"):
            return np.load(self.folder / name)
        with Image.open(self.folder / name) as image:
            return np.array(image).astype(int)

    def on_every_device_and_mode(self, check):
        for device in devices():
            for mode in MODES:
                with self.subTest(device=device, mode=mode):
                    check(f"--device {device} --mode {mode}")
