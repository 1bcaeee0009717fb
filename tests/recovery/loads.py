"""Loads that the tests check and benchmarks/endurance times."""

import contextlib

from served import Client, wait_until

SMALL = {"agents": 300, "width": 32, "height": 24}


@contextlib.contextmanager
def open_streams(server):
    """Leaves idle, stalled and busy calls open on the server."""
    client = Client(server.address)
    for name in ("idle", "stalled", "busy"):
        client.create(name, **SMALL)
    client.create("wide", agents=10, width=1024, height=1024)
    calls = [client.watch("idle"), client.watch("busy")]
    calls.append(client.start("ReadGrid", name="wide", grid="trail"))
    calls.append(client.start("StreamStats", name="stalled", every=1))
    for call in calls[-2:]:
        next(call)
    calls += [client.start("Step", name=name, steps=1 << 50) for name in ("stalled", "busy")]
    wait_until(lambda: client.call("GetSimulation", name="busy").simulation.step > 100)
    try:
        yield calls
    finally:
        client.close()


def churn(server, cycles):
    """Creates, watches, drops the client and deletes."""
    for _ in range(cycles):
        client = Client(server.address)
        client.create("churn", **SMALL)
        client.call("Play", name="churn")
        client.watch("churn")
        client.close()
        server.client.call("DeleteSimulation", name="churn")
