"""Where a sweep's tasks are done."""

import os
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from throng.client import Client, connect, local
from throng.errors import InvalidInputError
from throng.link import PATIENCE_SECONDS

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


@dataclass(frozen=True)
class ServerChoice:
    """A server as the user chose it. Each machine fills in the rest from its own environment."""

    address: str | None
    device: str | None = None
    allow_unencrypted_token: bool = False

    def open(self, patience: float = PATIENCE_SECONDS) -> Client:
        """Connects to the address, or else to THRONG_SERVER, or else to a new private server."""
        address = self.address or os.environ.get("THRONG_SERVER")
        if not address:
            return local(device=self.device)
        self.refuse_device(address)
        allowed = self.allow_unencrypted_token
        return connect(address, allow_unencrypted_token=allowed, patience=patience)

    def refuse_device(self, address: str) -> None:
        if self.device is not None:
            raise InvalidInputError(
                f"a device can be chosen only for a private server, and the server at {address} "
                "has its own; leave out the one or the other"
            )


def call(servers: Servers, task: Callable[[Client, Item], Result], item: Item) -> Result:
    [(_, result)] = servers.map(task, [item])
    return result
