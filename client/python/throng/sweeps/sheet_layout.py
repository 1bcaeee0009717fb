"""Which points of a sweep a contact sheet shows, where, and under which labels."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Point: TypeAlias = Mapping[str, Any]
Setting: TypeAlias = tuple[Any, ...]

_MOST_TILES = 400
_MOST_ALONG_A_SIDE = 40
_MOST_IN_ONE_ROW = 5


@dataclass(frozen=True)
class Tile:
    """A point by its number, and those of its values that no heading gives."""

    point: int
    caption: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Block:
    """A table of tiles. A heading is a list of lines such as "noise = 2"."""

    tiles: list[list[Tile]]
    columns: list[list[str]] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    title: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Dimension:
    """One parameter, or several that vary together, and the values that they take."""

    keys: tuple[str, ...]
    settings: list[Setting]

    def thinned(self, count: int) -> "_Dimension":
        """Keeps that many, evenly spread from the first to the last."""
        gap = (len(self.settings) - 1) / max(count - 1, 1)
        return _Dimension(self.keys, [self.settings[round(i * gap)] for i in range(count)])

    def headings(self) -> list[list[str]]:
        texts = [_texts(values) for values in zip(*self.settings, strict=True)]
        return [
            [f"{key} = {text}" for key, text in zip(self.keys, setting, strict=True) if text]
            for setting in zip(*texts, strict=True)
        ]


def lay_out(points: Sequence[Point], keys: Sequence[str]) -> list[Block]:
    """Takes each point's values, and the parameters that vary.

    The first parameter runs across and the second down, and any others make a block each.
    """
    dimensions = _find_dimensions(points, keys)
    if not dimensions:
        return [Block([[Tile(0)]])]
    dimensions = _thin(dimensions)
    keys = [key for it in dimensions for key in it.keys]
    numbers = {_setting(point, keys): n for n, point in reversed(list(enumerate(points)))}
    if len(dimensions) == 1:
        return [_wrap(dimensions[0], numbers)]
    across, down, *others = dimensions
    return [
        Block(
            [
                [Tile(numbers[x + y + sum(rest, ())]) for x in across.settings]
                for y in down.settings
            ],
            across.headings(),
            down.headings(),
            [line for heading in title for line in heading],
        )
        for rest, title in zip(
            itertools.product(*(it.settings for it in others)),
            itertools.product(*(it.headings() for it in others)),
            strict=True,
        )
    ]


def tiles_of(blocks: Sequence[Block]) -> list[Tile]:
    return [tile for block in blocks for row in block.tiles for tile in row]


def _find_dimensions(points: Sequence[Point], keys: Sequence[str]) -> list[_Dimension]:
    """A parameter has a dimension to itself if each of its values meets all those of the others."""

    def settings(some: Sequence[str]) -> list[Setting]:
        return list(dict.fromkeys(_setting(point, some) for point in points))

    counts = {key: count for key in keys if (count := len(settings([key]))) > 1}
    total = len(settings(keys))
    together = tuple(
        key
        for key, count in counts.items()
        if count * len(settings([it for it in counts if it != key])) != total
    )
    groups = dict.fromkeys(together if key in together else (key,) for key in counts)
    return [_Dimension(group, _sorted_by(0, settings(group))) for group in groups]


def _thin(dimensions: list[_Dimension]) -> list[_Dimension]:
    most = _MOST_TILES if len(dimensions) == 1 else _MOST_ALONG_A_SIDE
    counts = [min(len(it.settings), most) for it in dimensions]
    while math.prod(counts) > _MOST_TILES:
        longest = max(reversed(range(len(counts))), key=counts.__getitem__)
        counts[longest] -= 1
    return [it.thinned(count) for it, count in zip(dimensions, counts, strict=True)]


def _wrap(dimension: _Dimension, numbers: Mapping[Setting, int]) -> Block:
    """Scattered points keep their order: in the first parameter across, and the second down."""
    captions = dict(zip(dimension.settings, dimension.headings(), strict=True))
    count = len(captions)
    height = 1 if count <= _MOST_IN_ONE_ROW else max(2, math.isqrt(count * 3 // 4))
    width = math.ceil(count / height)
    downwards = _sorted_by(min(len(dimension.keys) - 1, 1), dimension.settings)
    rows = (_sorted_by(0, downwards[i : i + width]) for i in range(0, count, width))
    return Block([[Tile(numbers[it], captions[it]) for it in row] for row in rows])


def _setting(point: Point, keys: Sequence[str]) -> Setting:
    return tuple(point.get(key) for key in keys)


def _sorted_by(place: int, settings: list[Setting]) -> list[Setting]:
    """Anything but numbers stays in the plan's order."""
    if all(isinstance(it[place], int | float) for it in settings):
        return sorted(settings, key=lambda it: it[place])
    return settings


def _texts(values: Sequence[Any]) -> list[str]:
    """Gives numbers four digits, or as many as it takes to tell them apart."""
    for digits in range(4, 18):
        texts = [_text(value, digits) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def _text(value: object, digits: int) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case float():
            return f"{value:.{digits}g}"
        case tuple():
            return f"({', '.join(_text(it, digits) for it in value)})"
    return str(value)
