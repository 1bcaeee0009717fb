"""Keeps a client's temporary simulations alive for as long as they are wanted."""

import contextlib
import queue
import threading
import time
from dataclasses import dataclass

from throng.errors import NotFoundError, ThrongError, UnavailableError
from throng.transport import Transport
from throng.v1 import service_pb2 as api

# Several renewals in a row may be late or lost before a lease runs out.
_RENEWALS_PER_LEASE = 5
_TIMEOUT_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Lease:
    """Stands for one simulation, which its name does not: a later one may take that."""

    name: str
    seconds: float


class Leases:
    """One thread renews them all. If the process is killed, the server deletes the simulations."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._held: dict[str, Lease] = {}
        # Abandoned leases, or None to look again. The garbage collector may put one at any moment,
        # which SimpleQueue allows and a lock would not.
        self._news: queue.SimpleQueue[Lease | None] = queue.SimpleQueue()
        self._closed = False
        threading.Thread(target=self._serve, name="throng-leases", daemon=True).start()

    def hold(self, name: str, seconds: float) -> Lease:
        lease = self._held[name] = Lease(name, seconds)
        self._news.put(None)
        return lease

    def forget(self, name: str) -> None:
        self._held.pop(name, None)

    def abandon(self, lease: Lease) -> None:
        """Has the simulation deleted soon, if it is still held."""
        self._news.put(lease)

    def close(self) -> None:
        """Deletes every simulation that is held."""
        self._closed = True
        self._news.put(None)
        with contextlib.suppress(UnavailableError):
            for lease in self._held.copy().values():
                self._delete(lease)

    def _serve(self) -> None:
        renewed = time.monotonic()
        while not self._closed:
            leases = self._held.copy().values()
            shortest = min([3600, *(lease.seconds for lease in leases)])
            wait = renewed + shortest / _RENEWALS_PER_LEASE - time.monotonic()
            # A failure that matters shows in the owner's next call. ValueError is gRPC's word for a
            # channel that has just been closed.
            with contextlib.suppress(queue.Empty, ThrongError, ValueError):
                if wait <= 0:
                    renewed = time.monotonic()
                    for lease in leases:
                        self._renew(lease)
                elif abandoned := self._news.get(timeout=wait):
                    self._delete(abandoned)

    def _renew(self, lease: Lease) -> None:
        try:
            request = api.RenewLeaseRequest(name=lease.name)
            self._transport.call_briefly(request, api.RenewLeaseResponse, _TIMEOUT_SECONDS)
        except NotFoundError:
            self._drop(lease)

    def _delete(self, lease: Lease) -> None:
        if self._held.get(lease.name) is not lease:
            return
        try:
            with contextlib.suppress(NotFoundError):
                request = api.DeleteSimulationRequest(name=lease.name)
                self._transport.call_briefly(
                    request, api.DeleteSimulationResponse, _TIMEOUT_SECONDS
                )
        finally:
            self._drop(lease)

    def _drop(self, lease: Lease) -> None:
        if self._held.get(lease.name) is lease:
            self.forget(lease.name)
