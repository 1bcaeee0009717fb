"""Where a sweep's tasks are done."""

import os
from collections.abc import Callable, Generator, Sequence
from typing import Protocol, TypeVar

from throng.client import Client, connect, local

Item = TypeVar("Item")
Result = TypeVar("Result")


class Servers(Protocol):
    def map(
        self, task: Callable[[Client, Item], Result], items: Sequence[Item]
    ) -> Generator[tuple[Item, Result], None, None]:
        """Does the task for each item, and yields each item with its result, in any order."""


class OneServer:
    def __init__(self, client: Client) -> None:
        self._client = client

    def map(
        self, task: Callable[[Client, Item], Result], items: Sequence[Item]
    ) -> Generator[tuple[Item, Result], None, None]:
        for item in items:
            yield item, task(self._client, item)


def open_client(address: str | None) -> Client:
    """Connects to the address, or else to THRONG_SERVER, or else to a new private server."""
    address = address or os.environ.get("THRONG_SERVER")
    return connect(address) if address else local()


def call(servers: Servers, task: Callable[[Client, Item], Result], item: Item) -> Result:
    [(_, result)] = servers.map(task, [item])
    return result
