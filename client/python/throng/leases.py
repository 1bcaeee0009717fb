"""Keeps a client's temporary simulations alive for as long as they are wanted."""

import contextlib
import queue
import threading
import time
import weakref
from dataclasses import dataclass, field

from google.protobuf.message import Message

from throng.errors import NotFoundError, SimulationFailedError, ThrongError, UnavailableError
from throng.link import Link
from throng.transport import Response
from throng.v1 import service_pb2 as api
from throng.v1 import simulation_pb2

# Several renewals in a row may be late or lost before a lease runs out.
_RENEWALS_PER_LEASE = 5
_TIMEOUT_SECONDS = 5


class Claim:
    """A lease is given up once nothing refers to its claim."""


@dataclass(eq=False)
class Lease:
    """Stands for one simulation, which its name does not: a later one may take that."""

    name: str
    seconds: float
    owned: bool
    """Whether the simulation is deleted when the lease is given up."""
    claim: weakref.ref[Claim]
    standing_by: bool = False
    """Whether it is left to its owner until the simulation is kept. Only that tells a lease that
    keeps from one that deletes, and an onlooker must not prolong the latter."""
    playing: bool = False
    lapses: int = 0
    """How often it has run out, which pauses the simulation, and been taken up again."""
    renewed: float = field(default_factory=time.time)
    """By the wall clock, which alone counts the time that the machine sleeps."""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def overdue(self) -> bool:
        return time.time() - self.renewed > self.seconds


class Leases:
    """One thread renews them all, and takes up those that ran out while the client was away."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._held: dict[str, Lease] = {}
        # Abandoned leases, or None to look again. The garbage collector may put one at any moment,
        # which SimpleQueue allows and a lock would not.
        self._news: queue.SimpleQueue[Lease | None] = queue.SimpleQueue()
        self._closed = False
        threading.Thread(target=self._serve, name="throng-leases", daemon=True).start()

    def hold(self, name: str, seconds: float, *, owned: bool = True) -> Claim:
        claim = Claim()
        lease = Lease(name, seconds, owned, weakref.ref(claim), standing_by=not owned)
        weakref.finalize(claim, self._news.put, lease)
        self._held[name] = lease
        self._news.put(None)
        return claim

    def share(self, name: str, seconds: float) -> Claim | None:
        """Joins in a lease that is held, or else stands by for whatever lease there may be."""
        lease = self._held.get(name)
        if lease and ((claim := lease.claim()) or lease.owned):
            return claim
        return self.hold(name, seconds, owned=False)

    def discard(self, name: str) -> None:
        """Deletes a simulation, held or not, unless that means waiting for its server."""
        self.forget(name)
        with contextlib.suppress(NotFoundError, UnavailableError):
            self._call(api.DeleteSimulationRequest(name=name), api.DeleteSimulationResponse)

    def forget(self, name: str) -> None:
        self._held.pop(name, None)

    def renew(self, name: str) -> None:
        """Renews a simulation's lease at once, if it is held."""
        if lease := self._held.get(name):
            self._renew(lease)

    def lapses(self, name: str) -> int:
        lease = self._held.get(name)
        return lease.lapses if lease else 0

    def note_playing(self, name: str, playing: bool) -> None:
        """Says whether the simulation should play on after a lapse."""
        if lease := self._held.get(name):
            with lease.lock:
                lease.playing = playing

    def close(self) -> None:
        """Gives up every lease that is held."""
        self._closed = True
        self._news.put(None)
        with contextlib.suppress(UnavailableError):
            for lease in self._held.copy().values():
                self._give_up(lease)

    def _serve(self) -> None:
        renewed = time.monotonic()
        while not self._closed:
            leases = self._held.copy().values()
            shortest = min([3600, *(lease.seconds for lease in leases)])
            wait = renewed + shortest / _RENEWALS_PER_LEASE - time.monotonic()
            # A failure that matters shows in the owner's next call. ValueError is gRPC's word for a
            # channel that has just been closed.
            with contextlib.suppress(queue.Empty, OSError, ThrongError, ValueError):
                if wait <= 0:
                    renewed = time.monotonic()
                    if leases:
                        self._link.mend_quietly()
                    for lease in leases:
                        with contextlib.suppress(NotFoundError):
                            self._renew(lease)
                elif abandoned := self._news.get(timeout=wait):
                    self._give_up(abandoned)

    def _renew(self, lease: Lease) -> None:
        name = lease.name
        with lease.lock:
            began = time.time()
            try:
                look = api.GetSimulationRequest(name=name)
                seen = self._call(look, api.GetSimulationResponse).simulation
            except NotFoundError:
                self._drop(lease)
                raise
            kept = seen.HasField("kept_seconds")
            if lease.standing_by:
                if not kept:
                    lease.playing = seen.state == simulation_pb2.Simulation.STATE_PLAYING
                    return
                lease.standing_by, lease.renewed = False, 0
            # The clock tells of a lapse that a renewal has ended without an answer.
            if not kept and not lease.overdue():
                lease.playing = seen.state == simulation_pb2.Simulation.STATE_PLAYING
            self._call(api.RenewLeaseRequest(name=name), api.RenewLeaseResponse)
            if kept or lease.overdue():
                lease.lapses += 1
                if lease.playing:
                    with contextlib.suppress(SimulationFailedError):
                        self._call(api.PlayRequest(name=name), api.PlayResponse)
            lease.renewed = began

    def _give_up(self, lease: Lease) -> None:
        try:
            if lease.owned and self._held.get(lease.name) is lease:
                with contextlib.suppress(NotFoundError):
                    request = api.DeleteSimulationRequest(name=lease.name)
                    self._call(request, api.DeleteSimulationResponse)
        finally:
            self._drop(lease)

    def _drop(self, lease: Lease) -> None:
        if self._held.get(lease.name) is lease:
            self.forget(lease.name)

    def _call(self, request: Message, response: type[Response]) -> Response:
        return self._link.transport.call_briefly(request, response, _TIMEOUT_SECONDS)
