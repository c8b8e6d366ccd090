"""Builds a wheel that holds every library it needs, with their licences: make_wheel.py FOLDER"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The common GPUs, whichever this machine has. Newer ones compile the last entry's PTX.
ARCHITECTURES = "75-real;80-real;90"


def run_module(*arguments: str | Path) -> None:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # which has patchelf
    # CMake reads CUDAARCHS only once, and an earlier `pip install .` may have configured for one GPU.
    choice = f"-DCMAKE_CUDA_ARCHITECTURES={os.environ.get('CUDAARCHS', ARCHITECTURES)}"
    variables = {**os.environ, "CMAKE_ARGS": f"{choice} {os.environ.get('CMAKE_ARGS', '')}", "PATH": path}
    subprocess.run([sys.executable, "-m", *arguments], check=True, env=variables, stdout=sys.stderr)


def debian_packages(dist_info: Path) -> set[str]:
    """Those whose libraries are bundled, and those that are compiled in."""
    bundled = json.loads((dist_info / "sboms/auditwheel.cdx.json").read_text())["components"]
    rows = (line.split() for line in (ROOT / "third_party/packages.txt").read_text().splitlines())
    return {part["name"].split(":")[0] for part in bundled if part["name"] != "twinlight"} | {
        row[0] for row in rows if len(row) > 2 and row[1] in ("build", "view")
    }


def add_licences(dist_info: Path) -> None:
    folder = dist_info / "licenses"
    for package in debian_packages(dist_info):
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")  # which those refer to
    nanobind = next(file for file in metadata.files("nanobind") or [] if file.name == "LICENSE")
    (folder / "nanobind.txt").write_text(nanobind.read_text())


def main() -> None:
    output = Path(sys.argv[1])
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        bare, repaired, unpacked, packed = (Path(name, step) for step in "1234")
        run_module("build", "--wheel", "--no-isolation", "--outdir", bare, ROOT)
        run_module("auditwheel", "repair", "--wheel-dir", repaired, *bare.iterdir())
        run_module("wheel", "unpack", "--dest", unpacked, *repaired.iterdir())
        add_licences(*unpacked.glob("*/*.dist-info"))
        packed.mkdir()
        run_module("wheel", "pack", "--dest-dir", packed, *unpacked.iterdir())
        print(shutil.copy(next(packed.iterdir()), output))


if __name__ == "__main__":
    main()
