"""What a view needs to know of the notebook's kernel."""

import functools
import threading
from typing import Any

from IPython.core.getipython import get_ipython

from throng.errors import ThrongError


class Kernel:
    """Follows what the kernel is doing, for other threads to read."""

    def __init__(self, shell: Any) -> None:
        self.busy = in_main_shell()
        """Whether its main shell runs a cell or a callback."""
        self.cells_run = 0
        shell.events.register("pre_execute", self._begin)
        shell.events.register("post_execute", self._end)
        shell.events.register("post_run_cell", self._count)

    def _begin(self) -> None:
        if in_main_shell():
            self.busy = True

    def _end(self) -> None:
        if in_main_shell():
            self.busy = False

    def _count(self, _: object) -> None:
        self.cells_run += 1


def in_main_shell() -> bool:
    """Some kernels take the browser's messages in a subshell, which is another thread."""
    return threading.current_thread() is threading.main_thread()


@functools.cache
def find_kernel() -> Kernel:
    shell = get_ipython()
    if getattr(shell, "kernel", None) is None:
        raise ThrongError(
            "view() needs a notebook, such as JupyterLab; "
            "elsewhere, watch with `throng web` or throng-viewer"
        )
    return Kernel(shell)
