"""What a client and its simulations share."""

import contextlib
import os
import weakref

from throng.endpoint import Endpoint
from throng.leases import Leases
from throng.link import Link
from throng.ssh_tunnel import SshTunnel
from throng.stepping import Stepper
from throng.transport import Transport
from throng.v1 import service_pb2 as api


class Connection:
    """The way to one server. It closes, with its `resources`, once nothing refers to it."""

    def __init__(
        self,
        endpoint: Endpoint,
        resources: contextlib.ExitStack,
        tunnel: SshTunnel | None = None,
        patience: float = 0,
    ) -> None:
        self.address = endpoint.address
        self.transport = Transport(endpoint, tunnel.proxy if tunnel else None)
        resources.callback(self.transport.close)
        self.link = Link(self.transport, tunnel, patience)
        self.leases = Leases(self.link)
        resources.callback(self.leases.close)
        self.stepper = Stepper(self.link, self.leases)
        # A server that was never there is not waited for.
        greeting = self.transport.call(api.GetServerInfoRequest(), api.GetServerInfoResponse)
        self.watch_only = greeting.watch_only
        self.close = weakref.finalize(self, _close, resources.pop_all(), os.getpid())

    def delete(self, name: str) -> None:
        """Removes a simulation from the server, and stops renewing its lease."""
        self.leases.forget(name)
        self.link.call_once(api.DeleteSimulationRequest(name=name), api.DeleteSimulationResponse)


def _close(resources: contextlib.ExitStack, owner: int) -> None:
    # A forked child must leave its parent's simulations and server alone.
    if os.getpid() == owner:
        resources.close()
