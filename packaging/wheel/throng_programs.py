"""Starts the Linux wheel's programs. It is apart from throng, which is slow to import."""

import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = Path(__file__).parent / "bin" / name
    os.execv(program, [str(program), *sys.argv[1:]])


throng = partial(_become, "throng")
server = partial(_become, "throng-server")
gpu_check = partial(_become, "gpu-check")
