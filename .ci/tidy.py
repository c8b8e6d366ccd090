"""Runs clang-tidy once on each given source: tidy.py BUILD_FOLDER SOURCE...

The build compiles a kernel once for each backend, and .cu files with nvcc's options. This keeps one command
for each file, and spells nvcc's for clang.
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

CUDA_OPTIONS = ["-x", "cuda", "--cuda-host-only", "--cuda-gpu-arch=sm_90", "-Wno-unknown-cuda-version"]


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


def read_commands(build: Path) -> dict[Path, list[str]]:
    """The first command for each source, which for a kernel is that of the preferred CPU backend."""
    commands: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        commands.setdefault(Path(entry["file"]).resolve(), shlex.split(entry["command"]))
    return commands


def find_toolkit(build: Path) -> Path:
    found = re.search(
        r"^TWINLIGHT_CUDA_ROOT:INTERNAL=(.+)", (build / "CMakeCache.txt").read_text(), re.MULTILINE
    )
    if not found:
        sys.exit("clang-tidy needs the CUDA Toolkit to read the .cu files")
    return Path(found[1])


def passes(source: Path, commands: dict[Path, list[str]], toolkit: Path) -> bool:
    # A file that this configuration leaves out is compiled like those of its kind beside it.
    alike = (path for path in commands if (path.parent, path.suffix) == (source.parent, source.suffix))
    model = source if source in commands else next(alike, None)
    if model is None:
        print(f"{source}: the build has no command for it", flush=True)
        return False
    arguments = ["clang-tidy-22", "--quiet", str(source), "--", *options_for_clang(commands[model], toolkit)]
    result = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    check = partial(passes, commands=read_commands(build), toolkit=find_toolkit(build))
    sources = [Path(name).resolve() for name in sys.argv[2:]]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(not passed for passed in pool.map(check, sources))
    print(f"clang-tidy found problems in {failures} of {len(sources)} sources")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
