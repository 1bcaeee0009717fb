"""Where a sweep's tasks are done."""

from collections.abc import Callable, Generator, Sequence
from typing import Protocol, TypeVar

from throng.client import Client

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


def call(servers: Servers, task: Callable[[Client, Item], Result], item: Item) -> Result:
    [(_, result)] = servers.map(task, [item])
    return result
