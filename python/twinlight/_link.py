"""A `twinlight batch` process that speaks JSON on a socket. src/dataset/cluster/link.h has the messages."""

from __future__ import annotations

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Any

from twinlight import DeviceError, Error, FileError, UsageError
from twinlight._program import PROGRAM

Message = dict[str, Any]

ASSET_ROOT = "TWINLIGHT_ASSET_ROOT"
ERRORS: dict[int, type[Error]] = {1: FileError, 2: UsageError, 3: DeviceError}


class ClosedError(Exception):
    """The process has ended. `Link.failure` tells why."""


class Link:
    """The process's notes go to `sys.stderr`, but for its error."""

    def __init__(
        self, role: str, arguments: Sequence[str], folder: str, asset_root: str | None = None
    ) -> None:
        variables = os.environ if asset_root is None else {**os.environ, ASSET_ROOT: asset_root}
        self._socket, theirs = socket.socketpair()
        with theirs:
            try:
                self._process = subprocess.Popen(
                    [PROGRAM, "batch", f"--{role}={theirs.fileno()}", *arguments],
                    cwd=folder,
                    env=variables,
                    pass_fds=[theirs.fileno()],
                    stderr=subprocess.PIPE,
                    encoding="utf-8",
                    errors="replace",
                    start_new_session=True,  # Ctrl-C is for Python to answer
                )
            except OSError as error:
                self._socket.close()
                raise FileError(f"{error.filename}: {error.strerror} on {socket.gethostname()}") from None
        self._unread = b""
        self._error = ""
        self._relay = threading.Thread(target=self._relay_notes, daemon=True)
        self._relay.start()

    def _relay_notes(self) -> None:
        assert self._process.stderr
        with self._process.stderr as notes:
            for line in notes:
                if line.startswith("error: "):
                    self._error = line.removeprefix("error: ").rstrip("\n")
                    continue
                # A closed or full stderr must not fail the work.
                with contextlib.suppress(OSError, ValueError):
                    print(line, end="", file=sys.stderr, flush=True)

    def send(self, message: Message) -> None:
        """If the process has ended, the next `receive` says so."""
        with contextlib.suppress(ConnectionError):
            self._socket.sendall(json.dumps(message).encode() + b"\n", socket.MSG_NOSIGNAL)

    def receive(self, seconds: float | None = None) -> Message | None:
        """Gives None if nothing has come in that time. Raises ClosedError."""
        watched = select.poll()
        watched.register(self._socket, select.POLLIN)
        while b"\n" not in self._unread:
            if not watched.poll(None if seconds is None else 1000 * seconds):
                return None
            block = b""
            with contextlib.suppress(ConnectionError):
                block = self._socket.recv(1 << 16)
            if not block:
                raise ClosedError
            self._unread += block
        line, _, self._unread = self._unread.partition(b"\n")
        message: Message = json.loads(line)
        return message

    def wait(self) -> Message:
        message = self.receive()
        assert message is not None
        return message

    def failure(self) -> tuple[int, str]:
        """Waits for the end. Gives the exit code, or minus the signal, and the reason."""
        code = self._process.wait()
        self._relay.join()
        if code < 0:
            return code, f"twinlight was ended by a signal: {signal.strsignal(-code)}"
        return code, self._error or f"twinlight ended with the code {code}"

    def close(self) -> None:
        self._socket.close()
        # Unless it is busy, it sees the socket close and removes its drafts.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=2)
        self._process.kill()
        self.failure()
