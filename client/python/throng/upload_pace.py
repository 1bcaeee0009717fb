"""Sizes the pieces of an upload, so that it fills a link but leaves no queue in it.

The server lets about one piece be under way, which is then all that a control can have to wait
behind. Pieces grow for as long as that takes no more time, as on a link that is fast but far.
"""

import math
import time
from collections.abc import Iterator

_LEAST_BYTES = 64 << 10
_MOST_BYTES = 1 << 20
_MOST_QUEUEING_SECONDS = 0.08


def piece_sizes() -> Iterator[int]:
    """Yields counts of bytes without end. Take each when the piece before has gone."""
    size, quickest = _LEAST_BYTES, math.inf
    # The first piece may meet an open window, so its time says nothing.
    yield size
    while True:
        began = time.monotonic()
        yield size
        taken = time.monotonic() - began
        quickest = min(quickest, taken)
        if taken - quickest < _MOST_QUEUEING_SECONDS / 2:
            size = min(2 * size, _MOST_BYTES)
        elif taken - quickest > _MOST_QUEUEING_SECONDS:
            size = max(size // 2, _LEAST_BYTES)


def slices(count: int, item_bytes: int = 1) -> Iterator[slice]:
    """Cuts that many items into pieces. No items make one piece, to carry the rest of a request."""
    end = 0
    for size in piece_sizes():
        first, end = end, end + max(size // item_bytes, 1)
        yield slice(first, end)
        if end >= count:
            return
