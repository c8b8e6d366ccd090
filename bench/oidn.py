"""Intel's Open Image Denoise on the CPU, through its C interface."""

import ctypes
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_void_p
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from renders.glb import Array

CPU_DEVICE, FLOAT3, HIGH_QUALITY = 1, 3, 6


def blenders_library() -> Path:
    blender = find_spec("bpy")
    if not blender or not blender.origin:
        raise SystemExit("error: Open Image Denoise is missing; run `bench/run install`, or give --oidn")
    return Path(blender.origin).parent / "lib/libOpenImageDenoise.so.2"


class OpenImageDenoise:
    def __init__(self, library: Path | None) -> None:
        self.api = api = ctypes.CDLL(str(library or blenders_library()))
        api.oidnNewDevice.restype = api.oidnNewFilter.restype = c_void_p
        api.oidnSetSharedFilterImage.argtypes = [c_void_p, c_char_p, c_void_p, c_int, *[c_size_t] * 5]
        self.device = c_void_p(api.oidnNewDevice(CPU_DEVICE))
        api.oidnCommitDevice(self.device)
        parts = (b"versionMajor", b"versionMinor", b"versionPatch")
        self.version = ".".join(str(api.oidnGetDeviceInt(self.device, part)) for part in parts)

    def denoised(self, color: Array, albedo: Array, normal: Array, has_clean_guides: bool) -> Array:
        api, (height, width, _) = self.api, color.shape
        task = c_void_p(api.oidnNewFilter(self.device, b"RT"))
        given = {b"color": color, b"albedo": albedo, b"normal": normal, b"output": color}
        pictures = {name: np.array(picture, np.float32, order="C") for name, picture in given.items()}
        for name, picture in pictures.items():
            api.oidnSetSharedFilterImage(task, name, picture.ctypes.data, FLOAT3, width, height, 0, 0, 0)
        api.oidnSetFilterBool(task, b"hdr", c_bool(True))
        api.oidnSetFilterBool(task, b"cleanAux", c_bool(has_clean_guides))
        api.oidnSetFilterInt(task, b"quality", HIGH_QUALITY)
        api.oidnCommitFilter(task)
        api.oidnExecuteFilter(task)
        api.oidnReleaseFilter(task)
        message = c_char_p()
        if api.oidnGetDeviceError(self.device, ctypes.byref(message)):
            raise SystemExit(f"error: Open Image Denoise: {message.value!r}")
        return pictures[b"output"]
