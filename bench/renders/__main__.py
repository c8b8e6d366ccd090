"""Prints the table of whole renders: twinlight against Mitsuba 3 and Blender Cycles, at equal error."""

import argparse
import os
import tempfile
from importlib.util import find_spec
from pathlib import Path

from .contest import Contest, Peer, Twinlight
from .measurement import Measurement
from .timing import CLOCKS
from .workloads import WORKLOADS

PEERS = {"cpu": ("mitsuba", "cycles"), "cuda": ("mitsuba",)}
PACKAGES = {"mitsuba": ("mitsuba", "DracoPy"), "cycles": ("bpy", "DracoPy")}
HEADER = """\
Pairs are the peer's figure / twinlight's.

| Scene | Peer | Error | Samples | Render, s | Speed-up | Process, s | Speed-up | Peer's mean |
|---|---|--:|--:|--:|--:|--:|--:|--:|"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run renders", description=__doc__)
    add = parser.add_argument
    add("--twinlight", type=Path, default="build/twinlight", help="the program (default: %(default)s)")
    add(
        "--results",
        type=Path,
        default="build-peers/renders",
        help="keeps pictures and the peers' figures (default: %(default)s)",
    )
    add("--devices", nargs="+", choices=PEERS, default=["cpu"], help="bench/run gives those that can be used")
    add("--scenes", nargs="+", choices=WORKLOADS, default=WORKLOADS, help="default: all")
    add("--peers", nargs="+", choices=PACKAGES, default=PACKAGES, help="default: all")
    add("--again", action="store_true", help="measure the peers even if their figures are kept")
    add(
        "--clock",
        choices=CLOCKS,
        default="wall",
        help="of the CPU's rows; cpu suits a busy machine (default: %(default)s)",
    )
    arguments = parser.parse_args()
    if "TWINLIGHT_DATA" not in os.environ:
        parser.error("set TWINLIGHT_DATA to the folder of models; docs/benchmarks.md lists them")
    return arguments


def row(scene: str, name: str, peer: Measurement, ours: Measurement, clock: str) -> str:
    cells = [scene, name, f"{peer.error:.4f}", f"{peer.samples:.0f} / {ours.samples:.0f}"]
    for theirs, mine in (
        (peer.render[clock], ours.render[clock]),
        (peer.process[clock], ours.process[clock]),
    ):
        cells += [f"{theirs:.3g} / {mine:.3g}", f"{theirs / mine:.2f}x"]
    return f"| {' | '.join(cells)} | {peer.mean / ours.mean - 1:+.1%} |"


def print_rows(contest: Contest, clock: str, arguments: argparse.Namespace, scratch: Path) -> set[str]:
    """Returns the packages for want of which a row is left out."""
    twinlight, lacking = Twinlight(contest, arguments.twinlight, scratch), set()
    for peer in (Peer(contest, name) for name in PEERS[contest.device] if name in arguments.peers):
        stored = None if arguments.again else peer.stored()
        if not stored and (absent := {name for name in PACKAGES[peer.name] if not find_spec(name)}):
            lacking |= absent
            continue
        name, theirs = stored or peer.measure(scratch / peer.name)
        print(row(contest.name, name, theirs, twinlight.match(theirs), clock), flush=True)
    return lacking


def main() -> None:
    arguments = parse_arguments()
    data = Path(os.environ["TWINLIGHT_DATA"]).resolve()
    lacking: set[str] = set()
    for device in arguments.devices:
        clock = arguments.clock if device == "cpu" else "wall"
        print(f"## Whole renders at equal error: {device}, by the {clock} clock\n\n{HEADER}", flush=True)
        for scene in arguments.scenes:
            with tempfile.TemporaryDirectory() as scratch:
                contest = Contest(scene, device, data, arguments.results)
                lacking |= print_rows(contest, clock, arguments, Path(scratch))
        print()
    if lacking:
        print(f"Rows are missing, for want of {', '.join(sorted(lacking))}.")
        print("`bench/run install` adds the peers. Blender's bpy needs Python 3.11.")


main()
