"""The pictures that stand in for a notebook's live view."""

import base64
import html

from throng import pictures
from throng.picture_options import PictureOptions
from throng.pictures import Picture
from throng.transport import Transport
from throng.v1 import service_pb2 as api
from throng.v1 import view_pb2

_QUALITY = 70
_LONGEST_SIDE = 1280
_MOST_PICTURES_PER_SECOND = 10
_FIRST_BYTES_PER_SECOND = 250_000
_SECONDS_AT_FIRST_RATE = 60

# JupyterLab shows an error for a widget whose kernel has gone, even if that output has a picture
# too. So the still is the next output, and hides the widget's unless that is live. A live widget
# hides the still in turn: see client/web/src/widget.ts.
_HIDE_DEAD_WIDGET = (
    ".jp-OutputArea-child:has(+ * > * > .throng-still):not(:has(.throng-view)){display:none}"
)


class Photographer:
    """Takes small pictures of one simulation."""

    def __init__(self, transport: Transport, name: str) -> None:
        self._transport = transport
        self._name = name
        self._subject: object = None
        self._picture: Picture | None = None

    def take(
        self, view: view_pb2.View, *, afresh: bool = False, shutter: int | None = None
    ) -> Picture:
        """Draws again only if the view, the step or a setting has changed, or with `afresh`."""
        request = api.GetSimulationRequest(name=self._name)
        now = self._transport.call(request, api.GetSimulationResponse).simulation
        subject = (view, shutter, now)
        if afresh or not self._picture or subject != self._subject:
            options = PictureOptions(shutter)
            order = pictures.make_request(self._name, _small(view), pictures.WEBP, options)
            self._picture = pictures.render(self._transport, order)
            self._subject = subject
        return self._picture


def as_output(picture: Picture, model: str, element_id: str) -> dict[str, str]:
    """Returns a still's output by media type. It is HTML, since few readers know image/webp."""
    caption = f"A still of {model} at step {picture.step:,}"
    source = f"data:image/webp;base64,{base64.b64encode(picture.data).decode()}"
    return {
        "text/plain": caption,
        "text/html": (
            f'<div class="throng-still {element_id}"><style>{_HIDE_DEAD_WIDGET}</style>'
            f'<img src="{source}" width="{picture.width}" alt="{html.escape(caption)}">'
            f"<br><small>{html.escape(caption)}. "
            "The live view needs a running kernel and anywidget.</small></div>"
        ),
    }


def seconds_to_next(picture_bytes: int, seconds_unanswered: float) -> float:
    """Paces pictures that nobody acknowledges.

    The browser may have gone, and then Jupyter's server keeps every message for it. So the rate
    falls as 1 / time, and the total grows only as its logarithm: to about 125 MB in a day.
    """
    slowing = max(1, seconds_unanswered / _SECONDS_AT_FIRST_RATE)
    return slowing * max(picture_bytes / _FIRST_BYTES_PER_SECOND, 1 / _MOST_PICTURES_PER_SECOND)


def _small(view: view_pb2.View) -> view_pb2.View:
    scale = min(1, _LONGEST_SIDE / max(view.width, view.height))
    small = view_pb2.View()
    small.CopyFrom(view)
    small.width, small.height = (max(1, round(it * scale)) for it in (view.width, view.height))
    small.quality = _QUALITY
    return small
