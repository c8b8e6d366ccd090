"""Renders a dataset's views again with Cycles: cycles_peer.py SAMPLES DENOISER DATASET OUTPUT MODEL..."""

import json
import math
import sys
from pathlib import Path

import bpy
from mathutils import Matrix

SIDE, BOUNCES = 512, 8


def add_object(data: object, location: tuple[float, float, float] = (0, 0, 0)) -> bpy.types.Object:
    holder = bpy.data.objects.new("added", data)
    holder.location = location
    bpy.context.scene.collection.objects.link(holder)
    return holder


def add_lights() -> None:
    key, top = bpy.data.lights.new("key", "POINT"), bpy.data.lights.new("top", "AREA")
    key.energy, key.shadow_soft_size = 1000, 0.25
    top.energy, top.size = 4 * math.pi * 25**2, 25  # a radiance of 4
    add_object(key, (4, 1, 6))
    add_object(top, (0, 0, 10)).visible_camera = False
    bpy.context.scene.world = bpy.data.worlds.new("grey")
    bpy.context.scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*[0.0509] * 3, 1)


def set_up(samples: int, denoiser: str) -> None:
    scene = bpy.context.scene
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x = render.resolution_y = SIDE
    render.use_persistent_data = render.film_transparent = True
    render.dither_intensity = 0
    render.image_settings.color_mode = "RGBA"
    scene.view_settings.view_transform = "Filmic"
    cycles.samples, cycles.use_denoising = samples, denoiser != "off"
    if cycles.use_denoising:
        cycles.denoising_quality = denoiser.upper()
        cycles.denoising_prefilter = "ACCURATE" if denoiser == "high" else "FAST"
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    for kind in ("max", "diffuse", "glossy", "transmission"):
        setattr(cycles, f"{kind}_bounces", BOUNCES)


def render_asset(model: Path, dataset: Path, output: Path) -> None:
    cameras = json.loads((dataset / "transforms.json").read_text())
    scene = bpy.context.scene
    bpy.ops.import_scene.gltf(filepath=str(model))
    for own in [thing for thing in scene.objects if thing.type in ("LIGHT", "CAMERA")]:
        bpy.data.objects.remove(own)
    roots = [thing for thing in scene.objects if not thing.parent]
    parent = add_object(None, cameras["offset"])
    parent.scale = [cameras["scale"]] * 3
    for root in roots:
        root.parent = parent
    add_lights()
    scene.camera = add_object(bpy.data.cameras.new("camera"))
    for frame in cameras["frames"]:
        scene.camera.data.angle = frame["camera_angle_x"]
        scene.camera.matrix_world = Matrix(frame["transform_matrix"])
        scene.render.filepath = str(output.absolute() / frame["file_path"])
        bpy.ops.render.render(write_still=True)


def main() -> None:
    dataset, output, *models = map(Path, sys.argv[3:])
    for model in models:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        set_up(int(sys.argv[1]), sys.argv[2])
        render_asset(model, dataset / model.stem, output / model.stem)


if __name__ == "__main__":
    main()
