"""Where this installation keeps its native parts."""

from pathlib import Path

PROGRAM = Path(__file__).parent / "bin" / "twinlight"
