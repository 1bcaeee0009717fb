"""Progress bars on standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress_bar(
    show: bool | None, unit: str, total: int | None, done: int = 0
) -> Iterator[Callable[..., object]]:
    """Yields the function that counts one more, or as many as it is given.

    None shows a bar on a terminal or in Jupyter.
    """
    if show is None:
        show = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not show or done == total:
        yield lambda *_: None
        return
    from tqdm import tqdm

    with tqdm(total=total, initial=done, unit=unit, dynamic_ncols=True) as bar:
        yield bar.update
