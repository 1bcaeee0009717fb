"""Paints a contact sheet: its pictures, and the words round them."""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from throng.sweeps.sheet_layout import Block, tiles_of

_PAPER, _INK, _FAINT_INK, _BLANK = "#ffffff", "#1b1e24", "#767c88", "#eceef1"
# In pixels.
_MARGIN, _GAP, _GAP_BETWEEN_BLOCKS = 36, 8, 44
_SIDE_OF_SHEET, _NARROWEST_TILE, _WIDEST_HEADING = 2600, 150, 300
_SMALLEST_HEADING = 14
_MOST_LINES = 6
_BEST_PROPORTION = 1.5


@dataclass(frozen=True)
class Shot:
    """A point's PNG file, if it has one, and the words that go under it."""

    png: bytes | None
    note: str
    excuse: str = ""
    """Stands in the place of a missing picture."""


class _Pen:
    """Writes lines of plain text. Those that do not fit lose their middle."""

    def __init__(self, size: int, colour: str, weight: str = "normal") -> None:
        face = font_manager.FontProperties(family=["DejaVu Sans"], weight=weight)
        self._font = ImageFont.truetype(str(font_manager.findfont(face)), size)
        self._colour = colour
        self._line_height = round(size * 1.4)

    def width(self, texts: Sequence[Sequence[str]]) -> int:
        lines = (line for text in texts for line in _shown(text))
        return math.ceil(max(map(self._font.getlength, lines), default=0))

    def height(self, texts: Sequence[Sequence[str]]) -> int:
        return self._line_height * max((len(_shown(text)) for text in texts), default=0)

    def write(
        self, image: Image.Image, text: Sequence[str], x: int, y: int, room: int, side: str = "l"
    ) -> None:
        """The room begins at x. `side` is where in it the text goes: "l", "m" or "r"."""
        x += room * "lmr".index(side) // 2
        for index, line in enumerate(_shown(text)):
            place, fitted = (x, y + index * self._line_height), self._fit(line, room)
            ImageDraw.Draw(image).text(place, fitted, self._colour, self._font, f"{side}a")

    def _fit(self, line: str, room: int) -> str:
        fitted, kept = line, len(line) // 2
        while kept > 1 and self._font.getlength(fitted) > room:
            kept -= 1
            fitted = f"{line[:kept]}…{line[-kept:]}"
        return fitted


class _BlockPainter:
    """Draws the blocks of a sheet, which all have the same size."""

    def __init__(self, blocks: Sequence[Block], tile: tuple[int, int]) -> None:
        self._tile = tile
        self._title = _Pen(19, _INK, "bold")
        self._heading = _Pen(max(_SMALLEST_HEADING, min(tile[0] // 14, 19)), _INK)
        self._note = _Pen(max(11, min(tile[0] // 20, 14)), _FAINT_INK)
        first = blocks[0]
        self._row_room = min(self._heading.width(first.rows), _WIDEST_HEADING)
        self._left = self._row_room + 2 * _GAP if first.rows else 0
        self._title_height = self._title.height([it.title for it in blocks])
        self._title_height += _GAP if self._title_height else 0
        self._top = self._title_height + self._heading.height(first.columns) + _GAP // 2
        self._caption_height = self._heading.height([it.caption for it in tiles_of(blocks)])
        below = self._caption_height + self._note.height([[""]]) + _GAP // 2
        self._pitch = (tile[0] + _GAP, tile[1] + below + _GAP)
        self.width = self._left + len(first.tiles[0]) * self._pitch[0] - _GAP
        self.height = self._top + len(first.tiles) * self._pitch[1] - _GAP

    def paint(self, block: Block, shots: Mapping[int, Shot]) -> Image.Image:
        image = Image.new("RGB", (self.width, self.height), _PAPER)
        xs = range(self._left, self.width, self._pitch[0])
        ys = range(self._top, self.height, self._pitch[1])
        self._title.write(image, block.title, self._left, 0, self.width - self._left, "m")
        for x, heading in zip(xs, block.columns, strict=False):
            self._heading.write(image, heading, x, self._title_height, self._tile[0], "m")
        for y, heading in zip(ys, block.rows, strict=False):
            top = y + (self._tile[1] - self._heading.height([heading])) // 2
            self._heading.write(image, heading, 0, top, self._row_room, "r")
        for y, row in zip(ys, block.tiles, strict=True):
            for x, tile in zip(xs, row, strict=False):
                self._paint_tile(image, x, y, shots[tile.point], tile.caption)
        return image

    def _paint_tile(
        self, image: Image.Image, x: int, y: int, shot: Shot, caption: Sequence[str]
    ) -> None:
        width, height = self._tile
        if shot.png:
            with Image.open(io.BytesIO(shot.png)) as picture:
                image.paste(picture.resize(self._tile, reducing_gap=2), (x, y))
        else:
            image.paste(_BLANK, (x, y, x + width, y + height))
            middle = y + (height - self._heading.height([[shot.excuse]])) // 2
            self._heading.write(image, [shot.excuse], x, middle, width, "m")
        below = y + height + _GAP // 2
        self._heading.write(image, caption, x, below, width, "m")
        self._note.write(image, [shot.note], x, below + self._caption_height, width, "m")


def paint_sheet(
    title: str,
    subtitle: str,
    blocks: Sequence[Block],
    shots: Mapping[int, Shot],
    size: tuple[int, int],
) -> Image.Image:
    """`shots` are by point. Their pictures have that size, or its shape if a server allows less."""
    first = blocks[0]
    columns, rows = len(first.tiles[0]), len(first.tiles)
    across = _blocks_across(len(blocks), columns * size[0] / (rows * size[1]))
    down = math.ceil(len(blocks) / across)
    labels = [*first.columns, *(it.caption for it in tiles_of(blocks))]
    narrowest = max(_Pen(_SMALLEST_HEADING, _INK).width(labels) + _GAP, _NARROWEST_TILE)
    scale = _SIDE_OF_SHEET / max(across * columns * size[0], down * rows * size[1])
    scale = min(max(scale, narrowest / size[0]), 1)
    painter = _BlockPainter(blocks, (round(scale * size[0]), round(scale * size[1])))
    pitch_x, pitch_y = painter.width + _GAP_BETWEEN_BLOCKS, painter.height + _GAP_BETWEEN_BLOCKS

    large, small = _Pen(28, _INK, "bold"), _Pen(17, _FAINT_INK)
    room = max(across * pitch_x - _GAP_BETWEEN_BLOCKS, small.width([[subtitle]]))
    subtitle_top = _MARGIN + large.height([[title]])
    top = subtitle_top + small.height([[subtitle]]) + 2 * _GAP
    bottom = top + down * pitch_y - _GAP_BETWEEN_BLOCKS
    sheet = Image.new("RGB", (room + 2 * _MARGIN, bottom + _MARGIN), _PAPER)
    large.write(sheet, [title], _MARGIN, _MARGIN, room)
    small.write(sheet, [subtitle], _MARGIN, subtitle_top, room)
    for index, block in enumerate(blocks):
        row, column = divmod(index, across)
        sheet.paste(painter.paint(block, shots), (_MARGIN + column * pitch_x, top + row * pitch_y))
    return sheet


def _blocks_across(count: int, proportion: float) -> int:
    """Prefers a sheet that has the shape of a screen, and no gaps."""

    def flaw(across: int) -> float:
        down = math.ceil(count / across)
        misshape = abs(math.log(proportion * across / down / _BEST_PROPORTION))
        return misshape + 4 * (across * down - count) / count

    return min(range(1, count + 1), key=flaw)


def _shown(text: Sequence[str]) -> list[str]:
    """Bounds a text's size, and replaces line breaks and other characters that do not print."""
    lines = text if len(text) <= _MOST_LINES else [*text[: _MOST_LINES - 1], "…"]
    short = (line if len(line) <= 200 else f"{line[:100]}…{line[-100:]}" for line in lines)
    return ["".join(it if it.isprintable() else "�" for it in line) for line in short]
