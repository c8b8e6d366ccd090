"""The `twinlight` command of a wheel. It stands outside the package, whose import would slow every start."""

import os
import signal
import sys


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(__file__.removesuffix("_command.py") + "/bin/twinlight", sys.argv)
