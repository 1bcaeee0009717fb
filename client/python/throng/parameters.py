"""A simulation's parameters, as attributes and as a mapping."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from throng import darkroom
from throng.names import bare_name, unknown_name
from throng.status import Status
from throng.v1 import model_pb2
from throng.values import Value


class _Owner(Protocol):
    """What parameters need of their simulation."""

    @property
    def model(self) -> model_pb2.Model: ...

    def status(self) -> Status: ...

    def set(self, params: Mapping[str, Value], /) -> int: ...


class Parameters(Mapping[str, Any]):
    """The present values on the server. Assigning one sets it there.

        params.decay = 0.1
        params.speed = 2            # of every species
        params.speed[0] = 3         # or params["speed.0"] = 3

    As a mapping it has the full keys. `Simulation.set` changes several at the same step.
    """

    __slots__ = ("_simulation",)
    _simulation: _Owner

    def __init__(self, simulation: _Owner) -> None:
        object.__setattr__(self, "_simulation", simulation)

    def __getitem__(self, key: str) -> Any:
        if (value := self._lookup(self._read(), key)) is None:
            raise KeyError(unknown_name("parameter", str(key), self._names()))
        return value

    def __setitem__(self, key: str, value: Value) -> None:
        self._simulation.set({key: value})

    def __getattr__(self, name: str) -> Any:
        self._require(name)
        return self[name]

    def __setattr__(self, name: str, value: Value) -> None:
        self._require(name)
        self[name] = value

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def items(self) -> Any:
        """Returns every key and value, read at one step."""
        return self._read().items()

    def values(self) -> Any:
        """Returns every value, read at one step."""
        return self._read().values()

    def __dir__(self) -> list[str]:
        return self._names()

    def _ipython_key_completions_(self) -> list[str]:
        return list(dict.fromkeys([*self._names(), *self]))

    def __repr__(self) -> str:
        values = self._read()
        names = dict.fromkeys(map(bare_name, values))
        width = max(map(len, names), default=0)
        lines = {name: f"{name:{width}} = {self._lookup(values, name)!r}" for name in names}
        added = [lines.pop(name) for name in darkroom.defaults(self._simulation.model)]
        heading = ["", f"# {darkroom.GROUP}"] if added else []
        return "\n".join([*lines.values(), *heading, *added])

    def _read(self) -> dict[str, Any]:
        return self._simulation.status().params

    def _names(self) -> list[str]:
        return [parameter.name for parameter in self._simulation.model.parameters]

    def _require(self, name: str) -> None:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._names():
            raise AttributeError(unknown_name("parameter", name, self._names()))

    def _lookup(self, values: dict[str, Any], key: str) -> object:
        if key in values:
            return values[key]
        items: list[object] = []
        while len(items) < len(self._simulation.model.species):
            below = f"{key}.{len(items)}"
            if below not in values and f"{below}.0" not in values:
                break
            items.append(self._lookup(values, below))
        return _PerSpecies(self, key, items) if items else None


class _PerSpecies(list[Any]):
    """A list that passes assignments on, so that `params.speed[0] = 3` is not silently lost."""

    def __init__(self, parameters: Parameters, key: str, items: list[Any]) -> None:
        super().__init__(items)
        self._parameters = parameters
        self._key = key

    def __setitem__(self, index: Any, value: Any) -> None:
        items = list(self)
        items[index] = value
        if isinstance(index, slice):
            self._parameters[self._key] = items
        else:
            self._parameters[f"{self._key}.{index % len(items)}"] = value
        super().__setitem__(index, value)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain list."""
        return list, (list(self),)
