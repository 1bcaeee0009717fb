"""The live view in a notebook. client/web/src/notebook/kernel_link.ts lists its messages.

A kernel can always send, but it may not receive while a cell runs. So it calls the roll, and while
no page answers a busy kernel, it sends pictures unasked in place of the stream.
"""

import contextlib
import secrets
import threading
import time
import weakref
from pathlib import Path
from typing import Any, Protocol

import anywidget
import traitlets
from IPython.display import publish_display_data

from throng import stills
from throng.errors import NotFoundError, ThrongError
from throng.kernel import find_kernel, in_main_shell
from throng.link import Link
from throng.page_channels import PageChannels
from throng.pictures import Picture, make_view
from throng.v1.camera_pb2 import Camera

SCRIPT = Path(__file__).with_name("widget.js")

_TICK_SECONDS = 0.1
_SECONDS_BETWEEN_ROLLS = 2
_SECONDS_TO_ANSWER = 0.5
_SECONDS_BETWEEN_STILLS = 10
# A long shutter makes a still dear, and it must not starve the live view.
_REST_PER_SECOND_OF_STILL = 10
# A cell that is moved loses its output and gets it back.
_SECONDS_UNTIL_CLEARED = 3


class Named(Protocol):
    """All that a view needs of a simulation's handle, which it otherwise only keeps alive."""

    @property
    def name(self) -> str: ...


class View(anywidget.AnyWidget):
    """A simulation, live in a notebook, from `Simulation.view`. It fits in ipywidgets' boxes."""

    _name = traitlets.Unicode().tag(sync=True)
    _height = traitlets.Int().tag(sync=True)
    _camera = traitlets.Bytes(allow_none=True).tag(sync=True)
    _controls = traitlets.Bool().tag(sync=True)
    _still_id = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        simulation: Named,
        model: str,
        link: Link,
        height: int,
        camera: Camera | None,
        controls: bool,
    ) -> None:
        self._esm = _read_script()
        self._kernel = find_kernel()
        self._link = link
        self._model = model
        self._photographer = stills.Photographer(link.transport, simulation.name)
        self._framing = make_view((height * 16 // 9, height), camera)
        self._still = link.persist(lambda: self._photographer.take(self._framing))
        self._channels = PageChannels(link, self.send)

        self._lock = threading.RLock()
        self._find_simulation = weakref.ref(simulation)
        # Jupyter keeps a cell's value for ever, so the view lets go of this when it is cleared.
        self._held: Named | None = simulation
        self._attended = False
        self._seconds_cleared: float | None = None
        self._unanswered_since: float | None = None
        super().__init__(
            _name=simulation.name,
            _height=height,
            _camera=None if camera is None else camera.SerializeToString(),
            _controls=controls,
            _still_id=f"throng-{secrets.token_hex(8)}",
        )
        self.on_msg(self._receive)

    def close(self) -> None:
        """Ends the live view, which leaves its still, and lets go of the simulation."""
        # ipywidgets also calls this for a view whose constructor has raised.
        if self.comm is not None:
            with self._lock:
                self._channels.close_all()
                super().close()
                self._held = None

    def __repr__(self) -> str:
        return f"<View of {self._name!r}>"

    def _ipython_display_(self) -> None:
        if self._attend() and (widget := self._repr_mimebundle_()):
            publish_display_data(*widget)
            with contextlib.suppress(ThrongError):
                self._still = self._photographer.take(self._framing)
        self._publish_still(update=False)

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        # A subshell could keep the stream going during a cell. But a loop of short steps puts
        # hundreds of reports a second into it, which is more than JupyterLab can take.
        if in_main_shell():
            self._unanswered_since = None
        match message["kind"]:
            case "shown":
                if self._attend():
                    self._call_roll()
            case "present":
                with self._lock:
                    self._seconds_cleared = None
                self._channels.note_present(message["channels"])
            case "removed":
                with self._lock:
                    self._seconds_cleared = 0
                self._call_roll()
            case "framing":
                camera = Camera.FromString(bytes(buffers[0])) if buffers else None
                self._framing = make_view(message["size"], camera)
            case "open":
                if self._attend():
                    self._channels.open(message["channel"])
            case "data":
                self._channels.receive(message["channel"], bytes(buffers[0]))
            case "close":
                self._channels.close(message["channel"])

    def _attend(self) -> bool:
        """Holds the simulation, and starts the view's thread. Returns whether it can be live."""
        with self._lock:
            self._held = self._find_simulation()
            self._seconds_cleared = None
            if self._held is None or self.comm is None:
                self.close()
                return False
            if not self._attended:
                self._attended = True
                threading.Thread(target=self._serve, name="throng-view", daemon=True).start()
            return True

    def _serve(self) -> None:
        cells_run, roll_due, still_due = self._kernel.cells_run, 0.0, 0.0
        while not self._let_go():
            time.sleep(_TICK_SECONDS)
            now, busy = time.monotonic(), self._kernel.busy
            if not busy:
                self._note_silence(_TICK_SECONDS)
                self._unanswered_since = None
            if self._is_deaf():
                self._send_pictures()
            elif busy or (self._channels.watching and now >= roll_due):
                roll_due = now + _SECONDS_BETWEEN_ROLLS
                if self._unanswered_since is None:
                    self._unanswered_since = now
                    self._call_roll()
            # A cell may have changed what only a picture shows, such as a grid.
            after_cell = cells_run != self._kernel.cells_run
            if after_cell or (self._channels.watching and now >= still_due):
                cells_run, began = self._kernel.cells_run, time.monotonic()
                if (picture := self._take(afresh=after_cell)) and picture != self._still:
                    self._still = picture
                    self._publish_still(update=True)
                rest = _REST_PER_SECOND_OF_STILL * (time.monotonic() - began)
                still_due = began + max(_SECONDS_BETWEEN_STILLS, rest)

    def _let_go(self) -> bool:
        """Lets go of the simulation if no output shows it, and returns whether it has."""
        with self._lock:
            if self.comm is not None and (self._seconds_cleared or 0) < _SECONDS_UNTIL_CLEARED:
                return False
            self._channels.close_all()
            self._held, self._attended = None, False
            if self._find_simulation() is None:
                self.close()
            return True

    def _note_silence(self, seconds: float) -> None:
        self._channels.note_silence(seconds)
        with self._lock:
            if self._seconds_cleared is not None:
                self._seconds_cleared += seconds

    def _call_roll(self) -> None:
        self._announce({"kind": "roll"})

    def _announce(self, message: dict[str, Any], *buffers: bytes) -> None:
        # ipywidgets fails if another thread closes the widget meanwhile.
        with self._lock:
            self.send(message, list(buffers))

    def _is_deaf(self) -> bool:
        since = self._unanswered_since
        overdue = since is not None and time.monotonic() - since >= _SECONDS_TO_ANSWER
        return overdue and self._kernel.busy and self.comm is not None

    def _send_pictures(self) -> None:
        began, due, sent = time.monotonic(), 0.0, None
        while self._is_deaf():
            if (now := time.monotonic()) >= due:
                # With a shutter, each would do steps again and hold the cell's own up.
                picture, size = self._take(shutter=0), 0
                if picture and picture != sent:
                    sent, size = picture, len(picture.data)
                    self._announce({"kind": "picture", "step": picture.step}, picture.data)
                due = now + stills.seconds_to_next(size, now - began)
            time.sleep(min(max(due - time.monotonic(), 0), _TICK_SECONDS))
        self._call_roll()

    def _take(self, *, afresh: bool = False, shutter: int | None = None) -> Picture | None:
        try:
            return self._photographer.take(self._framing, afresh=afresh, shutter=shutter)
        # ValueError is gRPC's word for a channel that has just been closed.
        except (ThrongError, ValueError) as error:
            if isinstance(error, NotFoundError) or self._link.transport.closed:
                self.close()
            return None

    def _publish_still(self, *, update: bool) -> None:
        output = stills.as_output(self._still, self._model, self._still_id)
        publish_display_data(output, transient={"display_id": self._still_id}, update=update)


def _read_script() -> str:
    try:
        return SCRIPT.read_text(encoding="utf-8")
    except FileNotFoundError:
        raise ThrongError(
            f"view() needs {SCRIPT}, which this copy of the package lacks: "
            "install one of Throng's wheels, or run scripts/build in the checkout and install again"
        ) from None
