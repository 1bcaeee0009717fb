"""Names of parameters, stats and keys: their order, and help with misspelt ones."""

import difflib
from collections.abc import Collection, Iterable, Sequence

from throng.errors import InvalidInputError

_LONGEST_QUOTE = 80


def unknown_name(what: str, name: str, valid: Iterable[str]) -> str:
    """Returns a message like the server's, with the nearest valid name if one is near."""
    names = list(valid)
    typed = name[:_LONGEST_QUOTE]
    unknown = f"unknown {what} {typed!r}"
    if not names:
        return f"{unknown}; there are none"
    nearest = difflib.get_close_matches(typed.lower(), names, n=1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else "."
    return f"{unknown}{hint} Valid: {', '.join(names)}"


def bare_name(key: str) -> str:
    """Returns "speed" for "speed.0"."""
    return key.partition(".")[0]


def stat_column(key: str) -> str:
    """Returns what a stat is called beside the column "step"."""
    return "stat.step" if key == "step" else key


def covers(short: str, key: str) -> bool:
    """Whether setting `short` also sets `key`, as "speed" does "speed.0"."""
    return key == short or key.startswith(f"{short}.")


def select_stats(names: Iterable[str], stats: Collection[str]) -> list[str]:
    """Returns the stats that some names cover, and refuses a name that covers none."""
    chosen = []
    for name in names:
        if not (keys := [key for key in stats if covers(name, key)]):
            raise InvalidInputError(unknown_name("stat", name, stats))
        chosen += keys
    return chosen


def in_model_order(keys: Iterable[str], declared: Sequence[str]) -> list[str]:
    """Sorts keys such as "speed.0" as their model declares them. A map's own order is arbitrary."""
    rank = {name: index for index, name in enumerate(declared)}
    # Shorter indices come first, so that 2 precedes 10, and a histogram's bins precede "above".
    return sorted(
        keys,
        key=lambda key: (
            rank.get(bare_name(key), len(rank)),
            [(part != "below", len(part), part) for part in key.split(".")],
        ),
    )
