"""The `weft` command of a wheel. It stands apart from the package so as not to wait for numpy."""

import os
import signal
import sys


def main() -> None:
    # pathlib takes as long to import as the program to start.
    program = os.path.join(os.path.dirname(__file__), "weft", "bin", "weft")  # noqa: PTH118, PTH120
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited.
    os.execv(program, [program, *sys.argv[1:]])
