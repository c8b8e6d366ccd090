"""The `twinlight` command of a wheel. It stands outside the package, whose import would slow every start."""

import os
import sys


def main() -> None:
    os.execv(__file__.removesuffix("_command.py") + "/bin/twinlight", sys.argv)
