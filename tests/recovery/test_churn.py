"""Clients that come and go leave nothing behind. benchmarks/endurance measures memory too."""

from loads import churn
from served import Served, wait_until


def test_dropped_clients_leave_no_descriptor_or_place_taken():
    with Served("--max-views", 4, "--max-simulations", 1, "--max-gpu-memory-mib", 2) as server:
        server.client.names()
        descriptors = server.count("fd")
        churn(server, 100)
        wait_until(lambda: server.count("fd") <= descriptors)
        server.terminate()
