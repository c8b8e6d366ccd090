"""`twinlight batch` on a Ray cluster whose machines share a file system.

    python -m twinlight.ray INPUT... -o DIR [OPTIONS]

The options, the files and the exit codes are those of `twinlight batch`.
"""

from __future__ import annotations

import contextlib
import logging
import os
import signal
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from twinlight import DeviceError, Error, UsageError
from twinlight._link import ERRORS, ClosedError, Link
from twinlight._options import option_texts

try:
    import ray
except ModuleNotFoundError as error:
    if error.name != "ray":
        raise
    _ADVICE = "twinlight.ray needs Ray: pip install ray"
    if __name__ == "__main__":
        sys.exit(f"error: {_ADVICE}")
    raise ModuleNotFoundError(_ADVICE, name="ray") from None

from twinlight._posts import Posts, kind_for_auto

__all__ = ["Tally", "batch"]

_ASSETS_FAILED = 4


@dataclass(frozen=True)
class Tally:
    """What became of the assets. The dataset's report has a line for each."""

    assets: int
    rendered: int
    done_before: int
    failed: int
    warned: int


def batch(
    inputs: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    **options: object,
) -> Tally:
    """Renders a dataset on the cluster of `ray.init`, or else on the one that is running.

    The keywords are the options of `twinlight batch`, as in `views=24, contact_sheet=True`. An asset that
    fails is counted, and the run goes on. What stops it raises FileError, UsageError or DeviceError.
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    flags = [f"--{name}={text}" for name, text in option_texts(options)]
    tally = _run([*flags, "--output", os.fspath(output), "--", *(os.fspath(path) for path in paths)])
    if tally is None:
        raise UsageError("a batch takes no help; see 'twinlight batch --help'")
    return tally


def _run(arguments: Sequence[str]) -> Tally | None:
    """Gives None after --help."""
    folder = str(Path.cwd())
    with contextlib.ExitStack() as cleanup:
        leader = cleanup.enter_context(contextlib.closing(Link("leader", arguments, folder)))
        try:
            message = leader.wait()
            if "auto" in message:
                _connect(cleanup)
                leader.send({"kind": kind_for_auto()})
                message = leader.wait()
            if "hire" in message:
                _connect(cleanup)
                with contextlib.closing(Posts(arguments, folder, message["hire"])) as posts:
                    _hand_out(leader, posts, message["hire"]["lots"])
                message = leader.wait()
        except ClosedError:
            code, reason = leader.failure()
            if code == 0:
                return None
            raise ERRORS.get(code, DeviceError)(reason) from None
    return Tally(**message["tally"])


def _connect(cleanup: contextlib.ExitStack) -> None:
    if ray.is_initialized():
        return
    try:
        ray.init(address="auto", logging_level=logging.ERROR)
    except ConnectionError:
        raise DeviceError("no Ray cluster answers; run 'ray start --head', or set RAY_ADDRESS") from None
    cleanup.callback(ray.shutdown)


def _hand_out(leader: Link, posts: Posts, lots: int) -> None:
    leader.send({"hired": posts.start()})
    posts.add(leader.wait() for _ in range(lots))
    while lots > 0:
        leader.receive(0)  # it has nothing to say now, but may have died
        for message in posts.step():
            leader.send(message)
            lots -= "lot_ended" in message


def _main(arguments: Sequence[str]) -> int:
    try:
        tally = _run(arguments)
    except Error as error:
        print(f"error: {error}", file=sys.stderr)
        return next(code for code, kind in ERRORS.items() if isinstance(error, kind))
    except KeyboardInterrupt:
        print("interrupted: the same command goes on from here", file=sys.stderr, flush=True)
        # Only if it dies of the signal does a shell also leave its loop or script.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        raise
    return _ASSETS_FAILED if tally and tally.failed else 0


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1:]))
