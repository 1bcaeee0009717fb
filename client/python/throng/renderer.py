"""Has the server draw a simulation: once, or frame after frame as it is stepped."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from throng import pictures
from throng.connection import Connection
from throng.leases import Claim
from throng.pictures import Picture
from throng.progress import progress_bar
from throng.stepping import strides
from throng.v1.view_pb2 import ImageFormat, View
from throng.video import Video, write_video


class Renderer:
    """Draws one simulation, and carries on after a lost link."""

    def __init__(self, connection: Connection, name: str, claim: Claim | None) -> None:
        self._connection = connection
        self._name = name
        # An iterator of frames may be all that still refers to a temporary simulation.
        self._claim = claim

    def render(self, view: View, image_format: ImageFormat, folder: Path = Path()) -> Picture:
        transport = self._connection.transport
        return self._connection.link.persist(
            lambda: pictures.render(transport, self._name, view, image_format, folder)
        )

    def frames(self, legs: Iterable[int], view: View) -> Iterator[Picture]:
        """Yields a PNG after each leg of steps. A bad view is refused at once."""
        self._check(view, pictures.PNG)
        return (self._step_and_render(leg, view, pictures.PNG) for leg in legs)

    def film(
        self, target: Path, steps: int, every: int, view: View, fps: float, progress: bool | None
    ) -> Video:
        count = 1 + -(-steps // every)

        def draw(image_format: ImageFormat) -> Iterator[Picture]:
            self._check(view, image_format)
            with progress_bar(progress, "frame", count) as advance:
                for leg in strides(steps, every):
                    frame = self._step_and_render(leg, view, image_format, target.parent)
                    # The default size follows the world's, which a reset may change.
                    view.width, view.height = frame.width, frame.height
                    yield frame
                    advance()

        return write_video(target, fps, count, draw)

    def _check(self, view: View, image_format: ImageFormat) -> None:
        transport = self._connection.transport
        self._connection.link.persist(
            lambda: pictures.check(transport, self._name, view, image_format)
        )

    def _step_and_render(
        self, steps: int, view: View, image_format: ImageFormat, folder: Path = Path()
    ) -> Picture:
        self._connection.stepper.step(self._name, steps)
        picture = self.render(view, image_format, folder)
        self._connection.stepper.refuse_setback(self._name, picture.step)
        return picture
