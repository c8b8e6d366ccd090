"""Runs clang-tidy once on each given source: tidy.py BUILD_FOLDER SOURCE...

The build joins the sources of a folder, compiles a kernel once for each backend, and gives .cu files nvcc's
options. This reads the joined files too, keeps one command for each source, and spells nvcc's for clang.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

CUDA_OPTIONS = ["-x", "cuda", "--cuda-host-only", "--cuda-gpu-arch=sm_90", "-Wno-unknown-cuda-version"]


class Unit(NamedTuple):
    sources: list[Path]
    command: list[str]


def options_for_clang(command: list[str], toolkit: Path) -> list[str]:
    """The options that decide what the source means: its include paths, macros and instruction sets."""
    options = ["-std=c++20", "-Wall", "-Wextra", "-Wno-missing-field-initializers", "-Wno-psabi"]
    for previous, word in pairwise(command):
        if previous == "-isystem" or word.startswith("-isystem="):
            options += ["-isystem", word.removeprefix("-isystem=")]
        elif word.startswith(("-I", "-D", "-m")):
            options.append(word)
    if Path(command[0]).name == "nvcc":
        options += [*CUDA_OPTIONS, f"--cuda-path={toolkit}"]
        # nvcc adds these two by itself.
        options += ["-isystem", f"{toolkit}/include/cccl", "-D__CUDA_ARCH_LIST__=900"]
    return options


def sources_in(file: Path) -> list[Path]:
    if file.parent.parent.name != "joined":
        return [file]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', file.read_text())]


def read_units(build: Path, wanted: set[Path]) -> list[Unit]:
    """Each source once. A kernel goes with the preferred CPU backend, which the build lists first."""
    units = []
    left = set(wanted)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        sources = sources_in(Path(entry["file"]).resolve())
        if left.intersection(sources):
            units.append(Unit(sources, shlex.split(entry["command"])))
            left.difference_update(sources)
    # A file that this configuration leaves out is compiled like those of its kind beside it.
    for source in sorted(left):
        kind = (source.parent, source.suffix)
        alike = (unit for unit in units if kind in [(path.parent, path.suffix) for path in unit.sources])
        # An example is built outside, against the library's header.
        users = (
            unit for unit in units if "examples" in source.parts and unit.sources[0].parent.name == "library"
        )
        model = next(alike, None) or next(users, None)
        if model is None:
            sys.exit(f"{source}: the build has no command for it")
        units.append(Unit([source], model.command))
    return units


def find_toolkit(build: Path) -> Path:
    found = re.search(
        r"^TWINLIGHT_CUDA_ROOT:INTERNAL=(.+)", (build / "CMakeCache.txt").read_text(), re.MULTILINE
    )
    if not found:
        sys.exit("clang-tidy needs the CUDA Toolkit to read the .cu files")
    return Path(found[1])


def passes(unit: Unit, toolkit: Path) -> bool:
    *others, last = unit.sources
    arguments = ["clang-tidy-22", "--quiet", "--checks=-bugprone-suspicious-include", str(last), "--"]
    arguments += options_for_clang(unit.command, toolkit) + [f"--include={source}" for source in others]
    result = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    units = read_units(build, {Path(name).resolve() for name in sys.argv[2:]})
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(not passed for passed in pool.map(partial(passes, toolkit=find_toolkit(build)), units))
    print(f"clang-tidy found problems in {failures} of {len(units)} groups of sources")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
