"""Writes the models of scenes/still-life.toml beside this file. Lengths are in metres."""

from pathlib import Path

import numpy as np
from glb import Floats, Material, Model, Shape
from numpy.typing import NDArray

TURN = 2 * np.pi


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths


def vectors(x: Floats, y: Floats, z: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)


def circle(steps: int) -> Floats:
    return np.arange(steps, dtype=np.float64) * TURN / steps


def surface(grid: Floats, closed_rows: bool = False, closed_columns: bool = False) -> Shape:
    """A smooth surface through a grid of points. From its front, columns run to the right and rows up."""
    rows, columns, _ = grid.shape
    here = np.arange(rows * columns).reshape(rows, columns)
    right, above = np.roll(here, -1, axis=1), np.roll(here, -1, axis=0)
    corners = np.stack([here, right, np.roll(right, -1, axis=0), above], axis=-1)
    quads = corners[: rows if closed_rows else -1, : columns if closed_columns else -1].reshape(-1, 4)
    positions = grid.reshape(-1, 3)
    a, b, c, d = positions[quads.T]
    normals = np.zeros_like(positions)
    np.add.at(normals, quads, np.cross(c - a, d - b)[:, None])
    return Shape(positions, unit(normals), quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def lathe(profile: Floats, steps: int) -> Shape:
    """Turns rows of radius and height about the y axis."""
    radius, height, angle = profile[:, :1], profile[:, 1:], circle(steps)
    return surface(vectors(radius * np.sin(angle), height, radius * np.cos(angle)), closed_columns=True)


def rounded(outline: list[tuple[float, float]], cuts: int = 2) -> Floats:
    """Chaikin 1974, "An algorithm for high-speed curve generation": cuts every corner, again and again."""
    points = np.array(outline)
    for _ in range(cuts):
        near, far = 0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]
        points = np.vstack([points[0], np.stack([near, far], axis=1).reshape(-1, 2)[1:-1], points[-1]])
    return points


def knot() -> Shape:
    """A (2, 3) torus knot that stands on two of its loops."""
    t = circle(216)
    reach = 0.125 + 0.058 * np.cos(3 * t)
    path = vectors(reach * np.sin(2 * t), reach * np.cos(2 * t), 0.062 * np.sin(3 * t))
    ahead = unit(np.roll(path, -1, axis=0) - np.roll(path, 1, axis=0))
    side = unit(np.cross([0, 0, 1], ahead))
    angle = circle(20)[:, None]
    ring = np.cos(angle) * side[:, None] + np.sin(angle) * np.cross(ahead, side)[:, None]
    tube = path[:, None] + 0.037 * ring
    tube[..., 1] -= tube[..., 1].min()
    return surface(tube, closed_rows=True, closed_columns=True)


def sphere() -> Shape:
    """Of radius 1, resting on the origin."""
    polar = np.linspace(0, np.pi, 29)
    ball = lathe(np.stack([np.sin(polar).clip(1e-4), 1 - np.cos(polar)], axis=-1), 56)
    return Shape(ball.positions, unit(ball.positions - [0, 1, 0]), ball.triangles)


def vase() -> Shape:
    foot = [(0.055, 0), (0.075, 0.004), (0.075, 0.02)]
    body = [(0.115, 0.12), (0.16, 0.27), (0.145, 0.38), (0.045, 0.44), (0.032, 0.53)]
    lip = [(0.062, 0.59), (0.054, 0.596), (0.025, 0.54), (0.02, 0.45)]
    return lathe(rounded(foot + body + lip), 56)


def bowl() -> Shape:
    outside = [(0.05, 0), (0.06, 0.012), (0.135, 0.04), (0.16, 0.1), (0.16, 0.112)]
    inside = [(0.149, 0.112), (0.125, 0.048), (0.05, 0.022), (1e-4, 0.022)]
    return lathe(rounded(outside + inside), 56)


def plinth() -> Shape:
    radius, height, bevel = 0.22, 0.085, 0.008
    corner = np.linspace(0, TURN / 4, 4)
    edge = np.stack(
        [radius - bevel + bevel * np.cos(corner), height - bevel + bevel * np.sin(corner)], axis=-1
    )
    below, top = [(radius, 0), (radius, height - 2 * bevel)], [(radius - 2 * bevel, height), (1e-4, height)]
    return lathe(np.vstack([below, edge, top]), 72)


def curtain() -> Shape:
    x, y = np.linspace(-2.2, 2.2, 320), np.linspace(0, 2, 5)[:, None]
    phase = 33 * x + 1.6 * np.sin(7.3 * x + 0.7 * y) + 0.8 * np.sin(12.1 * x - 0.5 * y)
    depth = 0.05 * np.sin(phase) * (1 - 0.2 * y) + 0.02 * np.sin(5 * x)
    return surface(vectors(x, y, depth))


def floor() -> Shape:
    square = surface(vectors(np.array([-3.0, 3.0]), np.zeros(1), np.array([[3.0], [-3.0]])))
    diagonal = square.positions[:, [0, 2]] @ np.array([[1, -1], [1, 1]])
    return Shape(square.positions, square.normals, square.triangles, uvs=diagonal * 1.1)


def clouds(size: int, seed: int) -> Floats:
    """Noise that tiles, with more of it at larger scales."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(size), np.fft.fftfreq(size))) * size
    phases = np.exp(1j * TURN * np.random.RandomState(seed).rand(size, size))
    noise: Floats = np.fft.ifft2(phases / (1 + frequency) ** 2).real
    noise -= noise.mean()
    noise /= noise.std()
    return noise


def marble_tiles(size: int = 384) -> NDArray[np.uint8]:
    """Two light and two dark tiles, with veins and joints."""
    v, u = (np.mgrid[:size, :size] + 0.5) / size
    is_dark = (u < 0.5) ^ (v < 0.5)
    wave = np.sin(TURN * np.where(is_dark, 2 * u + v, u - 2 * v) + 2.2 * clouds(size, 1))
    veins = np.exp(-np.abs(wave) * 5) * (0.5 + 0.25 * clouds(size, 2)).clip(0, 1)
    stone = np.where(is_dark[..., None], [52, 56, 60], [222, 212, 196])
    color = stone + veins[..., None] * (np.array([140, 130, 118]) - stone)
    is_joint = np.minimum(np.abs((u + 0.25) % 0.5 - 0.25), np.abs((v + 0.25) % 0.5 - 0.25)) < 1 / size
    color[is_joint] = [104, 96, 86]
    # Coarser steps halve the file.
    return np.asarray((color / 3).round() * 3, dtype=np.uint8)


def main() -> None:
    models = {name: Model() for name in ("stage", "knot", "vase", "bowl", "spheres")}
    ball = sphere()

    models["stage"].add("floor", floor(), Material((1, 1, 1), 0.14, texture=marble_tiles()))
    models["stage"].add(
        "curtain", curtain(), Material((0.015, 0.075, 0.095), 0.6, specular=0.2), at=(0, 0, -0.75)
    )

    models["knot"].add("plinth", plinth(), Material((0.03, 0.028, 0.027), 0.22))
    models["knot"].add("knot", knot(), Material((1, 0.74, 0.33), 0.16, metallic=1), at=(0, 0.085, 0))

    models["vase"].add("vase", vase(), Material((0.36, 0.018, 0.014), 0.08))
    models["bowl"].add("bowl", bowl(), Material((0.8, 0.8, 0.76), 0.1))

    models["spheres"].add("chrome", ball, Material((0.92, 0.93, 0.95), 0.03, metallic=1), scale=0.125)
    models["spheres"].add("copper", ball, Material((0.95, 0.55, 0.4), 0.35, metallic=1), (0.17, 0, 0.2), 0.06)
    models["spheres"].add("cobalt", ball, Material((0.015, 0.07, 0.45), 0.08), (-0.07, 0, 0.27), 0.045)

    for name, model in models.items():
        model.write(Path(__file__).with_name(f"{name}.glb"))


if __name__ == "__main__":
    main()
