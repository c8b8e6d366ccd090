"""Seconds by two clocks."""

import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

CLOCKS = ("wall", "cpu")
Seconds = dict[str, float]  # by clock


def now() -> Seconds:
    """The CPU clock counts every thread, and every child that has ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {"wall": time.perf_counter(), "cpu": time.process_time() + children.ru_utime + children.ru_stime}


def difference(longer: Seconds, shorter: Seconds) -> Seconds:
    return {clock: longer[clock] - shorter[clock] for clock in CLOCKS}


def least(times: Sequence[Seconds]) -> Seconds:
    return {clock: min(seconds[clock] for seconds in times) for clock in CLOCKS}


def timed(work: Callable[[], object]) -> Seconds:
    start = now()
    work()
    return difference(now(), start)


def run(command: Sequence[str | Path]) -> str:
    """Returns the program's output, and shows its messages only if it fails."""
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SystemExit(
            f"{result.stderr}error: {' '.join(map(str, command))} ended with {result.returncode}"
        )
    return result.stdout
