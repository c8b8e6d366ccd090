"""Keywords as the text of the command's options and of scene files, whose parsers then judge them."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

from ._errors import UsageError

FilePath = str | os.PathLike[str]
Numbers = Iterable[float]


class Options(TypedDict, total=False):
    """For editors and type checkers. `twinlight render --help` says what each means."""

    mode: Literal["raster", "hybrid", "path"]
    size: tuple[int, int] | str
    spp: int
    bounces: int
    seed: int
    denoise: bool
    time_limit: float
    camera: str | int
    pose: FilePath
    eye: Numbers
    target: Numbers
    up: Numbers
    fov_y: float
    ortho_height: float
    intrinsics: Numbers
    aperture: float
    f_stop: float
    focus_distance: float
    env: FilePath | Numbers
    background: str
    tonemap: Literal["neutral", "agx", "aces", "filmic", "none"]
    exposure: float
    shadows: bool
    variant: str | int
    animation: str | int
    time: float
    frames: int
    fps: float
    turntable: bool
    two_sided: bool
    wireframe: bool | float
    point_size: float
    line_width: float
    depth_scale: float
    device: str
    threads: int
    strict: bool


def _plain(value: Any) -> Any:
    """Arrays, tensors and their scalars become lists and numbers, and paths become text."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return os.fsdecode(value) if isinstance(value, os.PathLike) else value


def _option_text(value: object, separator: str = ",") -> str:
    value = _plain(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return separator.join([_option_text(item) for item in value])
    return str(value)


def option_texts(options: Mapping[str, object]) -> list[tuple[str, str]]:
    return [
        (name.replace("_", "-"), _option_text(value, "x" if name == "size" else ","))
        for name, value in options.items()
        if value is not None
    ]


def option_bytes(options: Mapping[str, object]) -> list[tuple[str, bytes]]:
    return [(name, os.fsencode(text)) for name, text in option_texts(options)]


def _toml_value(value: object) -> str:
    value = _plain(value)
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, Mapping):
        return f"{{{toml_keys(value, ', ')}}}"
    if isinstance(value, Iterable):
        return f"[{', '.join(map(_toml_value, value))}]"
    raise UsageError(f"a scene has no use for {value!r}")


def toml_keys(keys: Mapping[str, object], separator: str = "\n") -> str:
    return separator.join(
        f"{_toml_value(key)} = {_toml_value(value)}" for key, value in keys.items() if value is not None
    )
