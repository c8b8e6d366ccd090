"""Fuzzes readers in turn: run.py BUILD_FOLDER SECONDS [READER...]

Seeds are the small files of scenes/, assets/ and TWINLIGHT_DATA. Findings go to the build folder.
"""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parents[2]
READERS = ["gltf", "glb", "obj", "mtl", "ply", "stl", "toml", "dae", "fbx", "png", "hdr", "npy", "csv"]
LONGEST_INPUT = 1 << 15


def made_seeds(reader):
    """For formats that have no small sample."""
    if reader == "npy":
        for kind in ("u1", "u2", "i4", "f4", "f8"):
            file = io.BytesIO()
            np.save(file, np.ones((2, 3, 3), kind))
            yield file.getvalue()
    if reader == "hdr":
        yield b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08" + 4 * b"\x86\x80\2ab"
    if reader == "csv":
        yield b'path,name\r\na.glb,"one, ""two""\nthree"\n'


def samples(reader):
    folders = [
        REPOSITORY / "scenes",
        REPOSITORY / "assets",
        *filter(None, [os.environ.get("TWINLIGHT_DATA")]),
    ]
    for folder in folders:
        for path in sorted(Path(folder).rglob("*")):
            if path.suffix.lower() == f".{reader}" and path.stat().st_size <= LONGEST_INPUT:
                yield path.read_bytes()


def passes(build, seconds, reader):
    corpus = build / "corpus" / reader
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate([*made_seeds(reader), *samples(reader)]):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", f"-max_len={LONGEST_INPUT}", f"-artifact_prefix={corpus}-"]
    command = [build / "fuzz_readers", f"--reader={reader}", "-timeout=25", *options, corpus]
    return subprocess.run(command, check=False).returncode == 0


if __name__ == "__main__":
    folder, time, *chosen = sys.argv[1:]
    failed = [reader for reader in chosen or READERS if not passes(Path(folder), int(time), reader)]
    sys.exit(f"findings in: {', '.join(failed)}" if failed else 0)
