"""Renders what cycles_export.py wrote."""

import math
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

from .frame import Camera, Frame, Point
from .glb import Array


def add_camera(camera: Camera) -> None:
    def z_up(point: Point) -> Vector:
        return Vector((point[0], -point[2], point[1]))

    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit, lens.clip_start = "VERTICAL", 0.01
    lens.angle_y = math.radians(camera.fov_y)
    holder = bpy.data.objects.new("camera", lens)
    holder.location = z_up(camera.eye)
    holder.rotation_euler = (z_up(camera.target) - holder.location).to_track_quat("-Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(holder)
    bpy.context.scene.camera = holder


def add_environment(path: Path) -> None:
    bpy.context.scene.world = bpy.data.worlds.new("environment")
    tree = bpy.context.scene.world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(path))
    tree.links.new(texture.outputs["Color"], tree.nodes["Background"].inputs["Color"])


class Renderer:
    def __init__(self, folder: Path, frame: Frame, device: str) -> None:
        self.name = f"Cycles {bpy.app.version_string}"
        self.output = folder / "picture.exr"
        bpy.ops.wm.open_mainfile(filepath=str(folder / "scene.blend"))
        add_camera(frame.camera)
        if frame.environment:
            add_environment(frame.environment)

        render = bpy.context.scene.render
        render.engine = "CYCLES"
        render.resolution_x, render.resolution_y = frame.width, frame.height
        render.use_persistent_data = True  # only the first picture loads textures and builds trees
        render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"

        cycles = bpy.context.scene.cycles
        cycles.device = device.upper()
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
        cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
        for kind in ("max", "diffuse", "glossy", "transmission"):
            setattr(cycles, f"{kind}_bounces", frame.bounces)

    def render(self, samples: int, seed: int) -> None:
        bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
        bpy.context.scene.update_tag()  # else persistent data keeps the old seed
        bpy.ops.render.render()

    def picture(self) -> Array:
        # Blender hands out a render's pixels only through a file.
        bpy.data.images["Render Result"].save_render(str(self.output))
        image = bpy.data.images.load(str(self.output))
        width, height = image.size
        return np.array(image.pixels[:], np.float32).reshape(height, width, 4)[::-1, :, :3]
