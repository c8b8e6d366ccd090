"""Reads what `batch` writes, by the conventions of each layout's own readers."""

import json
import shutil

import numpy as np
from support import GREY, ProgramTest, gltf

QUICK = "--mode raster --size 24x24 --views 3"


def box(center=(0, 0, 0), size=(1, 1, 1)):
    """Six quadrilaterals that face out."""
    corners = []
    for axis in range(3):
        for side in (-1, 1):
            face = [(-1, -side, side), (1, -side, side), (1, side, side), (-1, side, side)]
            corners += [np.roll(corner, axis + 1) for corner in face]
    return np.array(corners) * size / 2 + center


def steps():
    """No turn and no mirror maps it onto itself."""
    return gltf(
        np.concatenate([box((0, 0, 0), (3, 1, 2)), box((1, 1, 0.5)), box((-1, -0.7, 0), (1, 0.4, 1))])
    )


def read_mesh(path):
    header, body = path.read_bytes().split(b"end_header\n", 1)
    lines = header.decode().splitlines()
    assert lines[:2] == ["ply", "format binary_little_endian 1.0"]
    assert lines[3:6] == [f"property float {axis}" for axis in "xyz"]
    assert lines[7] == "property list uchar int vertex_indices"
    count = int(lines[2].removeprefix("element vertex "))
    faces = np.frombuffer(body, [("corners", "u1"), ("indices", "<i4", 3)], offset=12 * count)
    assert len(faces) == int(lines[6].removeprefix("element face ")) and (faces["corners"] == 3).all()
    return np.frombuffer(body, "<f4", 3 * count).reshape(-1, 3)[faces["indices"]].astype(float)


def rays_of(frame, width, height):
    """The eye, and for each pixel the step that adds 1 to its depth."""
    if "fl_x" in frame:
        fx, fy, cx, cy = (frame[key] for key in ("fl_x", "fl_y", "cx", "cy"))
    else:
        fx = fy = width / (2 * np.tan(frame["camera_angle_x"] / 2))
        cx, cy = width / 2, height / 2
    x, y = np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)
    matrix = np.array(frame["transform_matrix"])
    return matrix[:3, 3], np.dstack([(x - cx) / fx, (cy - y) / fy, -np.ones_like(x)]) @ matrix[:3, :3].T


def cast(eye, rays, triangles):
    """The nearest depth for each ray, or 0."""
    a, b, c = (triangles[:, i] - eye for i in range(3))
    volumes = np.stack([rays @ np.cross(p, q).T for p, q in ((a, b), (b, c), (c, a))])
    is_inside = (volumes > 0).all(axis=0) | (volumes < 0).all(axis=0)
    depths = np.einsum("ij,ij->i", a, np.cross(b, c)) / np.where(is_inside, volumes.sum(axis=0), np.nan)
    nearest = np.where(depths > 0, depths, np.inf).min(axis=-1)
    return np.where(np.isfinite(nearest), nearest, 0)


class BatchTest(ProgramTest):
    def add_models(self, *names):
        """Each has another shape and colour."""
        for number, name in enumerate(names):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            color = {"baseColorFactor": [0.9, 1 / (1 + number), 0.2, 1], "metallicFactor": 0}
            self.write(
                name, gltf(box(size=(1, 1, 1 + number / 8)), material={**GREY, "pbrMetallicRoughness": color})
            )

    def frames(self, name):
        """Each with what the file states for all."""
        document = json.loads((self.folder / name).read_text())
        return [{**document, **frame} for frame in document["frames"]]

    def eyes(self, name):
        return np.array([frame["transform_matrix"] for frame in self.frames(name)])[:, :3, 3]

    def report(self, folder="out"):
        paths = sorted((self.folder / folder).glob("report*.jsonl"))
        return [json.loads(line) for path in paths for line in path.read_text().splitlines()]

    def statuses(self, folder="out"):
        return sorted((line["name"], line["status"]) for line in self.report(folder))

    def entries(self, folder):
        return sorted(path.name for path in (self.folder / folder).iterdir())

    def contents(self, folder):
        """Hidden files too, but not the reports, which have times."""
        root = self.folder / folder
        paths = [path for path in root.rglob("*") if not path.match("report*.jsonl")]
        return {str(path.relative_to(root)): path.is_file() and path.read_bytes() for path in paths}

    def assert_same(self, first, second):
        a, b = self.contents(first), self.contents(second)
        self.assertEqual(sorted(a), sorted(b))
        self.assertEqual([name for name in a if a[name] != b[name]], [])

    def remove(self, folder):
        shutil.rmtree(self.folder / folder)
