"""Turns a glTF model into scene.blend, with Blender's own importer."""

from pathlib import Path

import bpy

from .glb import Glb, Json


def glow_from_the_front(material: bpy.types.Material) -> None:
    """In Cycles both sides of a surface glow, unless its shader asks which one is seen."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    strength = nodes["Principled BSDF"].inputs["Emission Strength"]
    if strength.default_value == 0:
        return
    front = nodes.new("ShaderNodeMath")
    front.operation = "MULTIPLY_ADD"
    links.new(nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], front.inputs[0])
    front.inputs[1].default_value = -strength.default_value
    front.inputs[2].default_value = strength.default_value
    links.new(front.outputs[0], strength)
    material.cycles.emission_sampling = "FRONT"


def separate_flat_primitives(document: Json) -> None:
    """The importer smooths primitives without normals if they share a mesh with others that have them."""
    meshes, nodes = document["meshes"], document["nodes"]
    for node in [node for node in nodes if "mesh" in node]:
        mesh = meshes[node["mesh"]]
        flat = [primitive for primitive in mesh["primitives"] if "NORMAL" not in primitive["attributes"]]
        if 0 < len(flat) < len(mesh["primitives"]):
            mesh["primitives"] = [primitive for primitive in mesh["primitives"] if primitive not in flat]
            document["scenes"][0]["nodes"].append(len(nodes))
            nodes.append({**node, "mesh": len(meshes)})
            meshes.append({"primitives": flat})


def export(glb: Glb, folder: Path) -> None:
    separate_flat_primitives(glb.document)
    glb.write(folder / "model.glb")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "model.glb"))
    for material in bpy.data.materials:
        if material.use_backface_culling:
            glow_from_the_front(material)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"), compress=False)
