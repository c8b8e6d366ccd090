"""A Cornell box in materials that twinlight and Mitsuba 3 both have.

Run with Mitsuba installed, this file writes the reference that test_reference.py reads.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from support import triangulated

SIDE, REGIONS = 64, 8  # across the picture
EYE, FOV_Y = (0, 0, 3.5), 40  # looking at the origin
BOUNCES = (0, 1, 16)
REFERENCE = Path(__file__).with_suffix(".txt")


@dataclass
class Part:
    quadrilaterals: np.ndarray
    albedo: tuple = (0, 0, 0)
    glow: float = 0
    # Makes it a white metal. Keep it low: Mitsuba drops the light that bounces between microfacets.
    roughness: float | None = None


def face(axis, sign):
    """Of the cube from -1 to 1, facing outwards."""
    corners = np.array([(sign, -1, -1), (sign, 1, -1), (sign, 1, 1), (sign, -1, 1)], float)
    return np.roll(corners, axis, axis=1)[::sign]


def wall(axis, sign):
    return face(axis, sign)[::-1]


def block(x, z, height, angle):
    cube = np.array([face(axis, sign) for axis in range(3) for sign in (-1, 1)])
    turn = [(np.cos(angle), 0, -np.sin(angle)), (0, 1, 0), (np.sin(angle), 0, np.cos(angle))]
    return (cube * (0.3, height / 2, 0.3)) @ turn + (x, height / 2 - 1, z)


PARTS = [
    Part(np.array([wall(1, -1), wall(1, 1), wall(2, -1)]), albedo=(0.75, 0.75, 0.75)),
    Part(wall(0, -1), albedo=(0.65, 0.08, 0.08)),
    Part(wall(0, 1), albedo=(0.12, 0.5, 0.15)),
    Part(block(0.35, 0.35, height=0.6, angle=-0.3), albedo=(0.3, 0.4, 0.8)),
    Part(block(-0.35, -0.3, height=1.2, angle=0.3), roughness=0.08),
    Part(wall(1, 1) * (0.4, 0.99, 0.4), glow=6),
]


def region_means(picture):
    """A row of R, G and B for each region."""
    step = SIDE // REGIONS
    return picture[..., :3].reshape(REGIONS, step, REGIONS, step, 3).mean((1, 3), float).reshape(-1, 3)


def write_reference(samples=16384):
    import mitsuba as mi

    mi.set_variant("scalar_rgb")

    def mesh(part):
        properties = mi.Properties()
        properties["bsdf"] = mi.load_dict(
            {"type": "diffuse", "reflectance": {"type": "rgb", "value": part.albedo}}
            if part.roughness is None
            else {"type": "roughconductor", "distribution": "ggx", "alpha": part.roughness**2}
        )
        if part.glow:
            radiance = {"type": "rgb", "value": [part.glow] * 3}
            properties["emitter"] = mi.load_dict({"type": "area", "radiance": radiance})
        corners = triangulated(part.quadrilaterals)
        result = mi.Mesh("part", len(corners), len(corners) // 3, props=properties)
        arrays = mi.traverse(result)
        arrays["vertex_positions"] = corners.ravel()
        arrays["faces"] = np.arange(len(corners), dtype=np.uint32)
        arrays.update()
        return result

    sensor = {
        "type": "perspective",
        "fov": FOV_Y,
        "to_world": mi.ScalarTransform4f().look_at(EYE, (0, 0, 0), (0, 1, 0)),
        "film": {"type": "hdrfilm", "width": SIDE, "height": SIDE, "rfilter": {"type": "box"}},
    }
    scene = mi.load_dict(
        {"type": "scene", "sensor": sensor, **{f"part{i}": mesh(p) for i, p in enumerate(PARTS)}}
    )

    def render(bounces):
        # Mitsuba's depth also counts the camera's ray and the light's.
        integrator = mi.load_dict({"type": "path", "max_depth": bounces + 2})
        return region_means(np.array(mi.render(scene, integrator=integrator, spp=samples)))

    header = f"Mitsuba {mi.__version__}, {samples} samples. Each row is a region: RGB at {BOUNCES} bounces."
    np.savetxt(REFERENCE, np.hstack([render(bounces) for bounces in BOUNCES]), "%.5f", header=header)


if __name__ == "__main__":
    write_reference()
