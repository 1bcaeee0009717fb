"""Where a sweep's tasks are done."""

import itertools
import os
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from throng.client import Client, connect, local
from throng.ensembles import Member, News
from throng.errors import InvalidInputError
from throng.link import PATIENCE_SECONDS
from throng.sweeps.job import Job

Item = TypeVar("Item")
Result = TypeVar("Result")


class Servers(Protocol):
    def call(self, task: Callable[[Client, Item], Result], item: Item) -> Result:
        """Does the task on any one server."""

    def perform(
        self, job: Job, members: Iterator[tuple[int, Member]], count: int
    ) -> Generator[News, None, None]:
        """Does `count` runs, which come with their indices, and draws them only as needed."""


class OneServer:
    def __init__(self, client: Client) -> None:
        self._client = client

    def call(self, task: Callable[[Client, Item], Result], item: Item) -> Result:
        return task(self._client, item)

    def perform(
        self, job: Job, members: Iterator[tuple[int, Member]], count: int
    ) -> Generator[News, None, None]:
        while chunk := dict(itertools.islice(members, job.ensemble.runs_per_call())):
            yield from job.perform(self._client, chunk)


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
