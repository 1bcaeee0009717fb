"""What a view needs to know of the notebook's kernel."""

import functools
from typing import Any

from IPython.core.getipython import get_ipython

from throng.errors import ThrongError


class Kernel:
    """Follows what the kernel is doing, for other threads to read."""

    def __init__(self, shell: Any) -> None:
        self.busy = True
        """Whether it runs a cell or a callback. Messages from the browser may have to wait."""
        self.cells_run = 0
        shell.events.register("pre_execute", self._begin)
        shell.events.register("post_execute", self._end)
        shell.events.register("post_run_cell", self._count)

    def _begin(self) -> None:
        self.busy = True

    def _end(self) -> None:
        self.busy = False

    def _count(self, _: object) -> None:
        self.cells_run += 1


@functools.cache
def find_kernel() -> Kernel:
    shell = get_ipython()
    if getattr(shell, "kernel", None) is None:
        raise ThrongError(
            "view() needs a notebook, such as JupyterLab; "
            "elsewhere, watch with `throng web` or throng-viewer"
        )
    return Kernel(shell)
