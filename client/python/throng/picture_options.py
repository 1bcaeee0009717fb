"""How a picture or a film's frame is to be made, and which formats can hold that."""

import numbers
from dataclasses import dataclass
from pathlib import Path

from throng.errors import InvalidInputError
from throng.values import whole_number

_MOST_DPI = 100_000


@dataclass(frozen=True)
class PictureOptions:
    """None leaves `shutter` to the look, `bits` to the format, and the file without a DPI."""

    shutter: int | None = None
    transparent: bool = False
    bits: int | None = None
    dpi: float | None = None

    def __post_init__(self) -> None:
        if self.shutter is not None:
            object.__setattr__(self, "shutter", whole_number("shutter", self.shutter, 0, 2**32 - 1))
        if self.transparent not in (False, True):
            raise InvalidInputError(
                f"transparent must be True or False, not {self.transparent!r:.80}"
            )
        if self.bits not in (None, 8, 16):
            raise InvalidInputError(f"bits must be 8 or 16, not {self.bits!r:.80}")
        dpi = 1 if self.dpi is None else self.dpi
        if not (isinstance(dpi, numbers.Real) and 1 <= float(dpi) <= _MOST_DPI):
            raise InvalidInputError(f"dpi must be from 1 to {_MOST_DPI}, not {dpi!r:.80}")

    def refuse_for(self, path: Path) -> None:
        """Raises an error if the file's format cannot hold what is asked for."""
        ending = path.suffix.lower()
        if self.transparent and ending == ".mp4":
            raise InvalidInputError(
                f"{path} cannot be transparent; write .webp, .gif, .webm, .mov or .png"
            )
        if self.bits == 16 and ending not in (".png", ".mov"):
            raise InvalidInputError(f"{path} cannot have 16 bits; write .png")
        if self.dpi is not None and ending not in (".png", ".svg"):
            raise InvalidInputError(f"{path} cannot have a DPI; write .png or .svg")
