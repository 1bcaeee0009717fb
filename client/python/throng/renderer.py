"""Has the server draw a simulation: once, or frame after frame as it is stepped."""

from collections.abc import Iterator
from pathlib import Path

from throng import pictures
from throng.connection import Connection
from throng.errors import InvalidInputError
from throng.film import FilmOptions
from throng.leases import Claim
from throng.pictures import LONGEST_FILM_SIDE, Picture
from throng.progress import progress_bar
from throng.stepping import Course
from throng.v1.service_pb2 import RenderImageRequest
from throng.v1.view_pb2 import ImageFormat, View
from throng.video import Video, write_video


class Renderer:
    """Draws one simulation, and carries on after a lost link."""

    def __init__(self, connection: Connection, name: str, claim: Claim | None) -> None:
        self._connection = connection
        self._name = name
        # An iterator of frames may be all that still refers to a temporary simulation.
        self._claim = claim

    def render(self, request: RenderImageRequest) -> Picture:
        transport = self._connection.transport
        return self._connection.link.persist(lambda: pictures.render(transport, request))

    def frames(self, course: Course, request: RenderImageRequest) -> Iterator[Picture]:
        """Yields a picture at each stop of the course. A bad request is refused at once."""
        transport = self._connection.transport
        self._connection.link.persist(lambda: pictures.check(transport, request))
        return self._render_along(course, request)

    def film(
        self, target: Path, course: Course, view: View, options: FilmOptions, progress: bool | None
    ) -> Video:
        if max(view.width, view.height) > LONGEST_FILM_SIDE:
            raise InvalidInputError(
                f"a video may have up to {LONGEST_FILM_SIDE} pixels a side, "
                f"not {view.width}x{view.height}"
            )
        count = None if course.until else 1 + -(-(course.steps - course.skip) // course.every)

        def draw(image_format: ImageFormat) -> Iterator[Picture]:
            request = pictures.make_request(self._name, view, image_format, options, target.parent)
            frames = self.frames(course, request)
            with progress_bar(progress, "frame", count) as advance:
                for frame in frames:
                    # The default size follows the world's, which a reset may change.
                    request.view.width, request.view.height = frame.width, frame.height
                    yield frame
                    advance()

        return write_video(target, options, count or 1, draw)

    def _render_along(self, course: Course, request: RenderImageRequest) -> Iterator[Picture]:
        for _ in self._connection.stepper.walk(self._name, course):
            picture = self.render(request)
            self._connection.stepper.refuse_setback(self._name, picture.step)
            yield picture
