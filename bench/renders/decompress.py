"""Undoes meshopt and Draco compression for the peers, with none of twinlight's code."""

import copy
import ctypes

import DracoPy
import numpy as np

from .glb import COMPONENTS, Array, Glb, Json

MESHOPT, DRACO = "EXT_meshopt_compression", "KHR_draco_mesh_compression"
MESHOPT_DECODERS = {"ATTRIBUTES": "meshopt_decodeVertexBuffer", "TRIANGLES": "meshopt_decodeIndexBuffer"}
MESHOPT_FILTERS = {"EXPONENTIAL": "meshopt_decodeFilterExp"}


def decode_meshopt(glb: Glb, view: Json) -> None:
    packed = view.pop("extensions")[MESHOPT]
    source = glb.bytes_of(packed)
    result = ctypes.create_string_buffer(view["byteLength"])
    count, stride, size = map(ctypes.c_size_t, (packed["count"], packed["byteStride"], len(source)))
    library = ctypes.CDLL("libmeshoptimizer.so")
    if library[MESHOPT_DECODERS[packed["mode"]]](result, count, stride, source, size) != 0:
        raise ValueError(f"cannot decode the buffer view {packed}")
    if "filter" in packed:
        library[MESHOPT_FILTERS[packed["filter"]]](result, count, stride)
    view.update(glb.append(result.raw))


def decode_draco(glb: Glb, primitive: Json) -> None:
    packed = primitive.pop("extensions")[DRACO]
    views = glb.document["bufferViews"]
    mesh = DracoPy.decode(glb.bytes_of(views[packed["bufferView"]]))

    def store(index: int, values: Array) -> None:
        accessor = glb.document["accessors"][index]
        accessor.update(bufferView=len(views), byteOffset=0, count=len(values))
        views.append(glb.append(values.astype(COMPONENTS[accessor["componentType"]]).tobytes()))

    store(primitive["indices"], np.ravel(mesh.faces))
    for name, unique_id in packed["attributes"].items():
        store(primitive["attributes"][name], mesh.get_attribute_by_unique_id(unique_id)["data"])


def decompressed(original: Glb) -> Glb:
    glb = copy.deepcopy(original)
    document = glb.document
    for view in document["bufferViews"]:
        if MESHOPT in view.get("extensions", {}):
            decode_meshopt(glb, view)
    for mesh in document["meshes"]:
        for primitive in mesh["primitives"]:
            if DRACO in primitive.get("extensions", {}):
                decode_draco(glb, primitive)
    del document["buffers"][1:]  # meshopt's placeholder for the decoded bytes
    for key in document.keys() & {"extensionsUsed", "extensionsRequired"}:
        document[key] = [name for name in document[key] if name not in (MESHOPT, DRACO)]
    return glb
