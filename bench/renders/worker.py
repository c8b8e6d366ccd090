"""The process in which a peer works.

python -m renders.worker export PEER WORKLOAD DATA FOLDER                  writes the peer's own files
python -m renders.worker render PEER WORKLOAD DATA FOLDER DEVICE SEED...   writes SEED.npy and report.json
"""

import functools
import importlib
import json
import sys
from pathlib import Path

import numpy as np

from .timing import timed
from .workloads import WORKLOADS, Workload


def export(peer: str, workload: Workload, data: Path, folder: Path) -> None:
    from .decompress import decompressed  # a timed process must not pay for this import

    module = importlib.import_module(f"renders.{peer}_export")
    module.export(decompressed(workload.read_model(data)), folder)


def render(peer: str, workload: Workload, data: Path, folder: Path, device: str, *seeds: str) -> None:
    module = importlib.import_module(f"renders.{peer}_peer")
    renderer = module.Renderer(folder, workload.frame(data, device), device)
    times = []
    for seed in seeds:
        times.append(timed(functools.partial(renderer.render, workload.peer_samples[device], int(seed))))
        np.save(folder / f"{seed}.npy", renderer.picture())
    (folder / "report.json").write_text(json.dumps({"name": renderer.name, "times": times}))


def main(step: str, peer: str, name: str, data: str, folder: str, *rest: str) -> None:
    work = export if step == "export" else render
    work(peer, WORKLOADS[name], Path(data), Path(folder), *rest)


if __name__ == "__main__":
    main(*sys.argv[1:])
