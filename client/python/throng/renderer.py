"""Has the server draw a simulation: once, or frame after frame as it is stepped."""

from collections.abc import Iterator
from pathlib import Path

from throng import pictures
from throng.connection import Connection
from throng.leases import Claim
from throng.pictures import Picture
from throng.progress import progress_bar
from throng.stepping import Course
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

    def frames(self, course: Course, view: View) -> Iterator[Picture]:
        """Yields a PNG at each stop of the course. A bad view is refused at once."""
        self._check(view, pictures.PNG)
        return self._render_along(course, view, pictures.PNG)

    def film(
        self, target: Path, course: Course, view: View, fps: float, progress: bool | None
    ) -> Video:
        count = None if course.until else 1 + -(-course.steps // course.every)

        def draw(image_format: ImageFormat) -> Iterator[Picture]:
            self._check(view, image_format)
            with progress_bar(progress, "frame", count) as advance:
                for frame in self._render_along(course, view, image_format, target.parent):
                    # The default size follows the world's, which a reset may change.
                    view.width, view.height = frame.width, frame.height
                    yield frame
                    advance()

        return write_video(target, fps, count or 1, draw)

    def _check(self, view: View, image_format: ImageFormat) -> None:
        transport = self._connection.transport
        self._connection.link.persist(
            lambda: pictures.check(transport, self._name, view, image_format)
        )

    def _render_along(
        self, course: Course, view: View, image_format: ImageFormat, folder: Path = Path()
    ) -> Iterator[Picture]:
        for _ in self._connection.stepper.walk(self._name, course):
            picture = self.render(view, image_format, folder)
            self._connection.stepper.refuse_setback(self._name, picture.step)
            yield picture
