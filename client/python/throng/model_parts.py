"""Looks things up in a model's description."""

from collections.abc import Sequence
from typing import TypeVar

from throng.errors import InvalidInputError
from throng.names import unknown_name
from throng.v1 import model_pb2

Part = TypeVar("Part", model_pb2.AgentKind, model_pb2.LinkSet)


def kinds_of(model: model_pb2.Model) -> list[model_pb2.AgentKind]:
    """A server of release 0.1.0 lists none, and means the one kind "agents"."""
    return list(model.kinds) or [model_pb2.AgentKind(name="agents", fields=model.fields)]


def kind_names(model: model_pb2.Model) -> list[str]:
    return [it.name for it in kinds_of(model)]


def counted_inputs(model: model_pb2.Model) -> list[str]:
    """Returns the kinds and sets of links, whose files set the parameters of their names."""
    return [*kind_names(model), *(it.name for it in model.links)]


def input_names(model: model_pb2.Model) -> list[str]:
    return [*counted_inputs(model), *(it.name for it in model.inputs)]


def number_inputs(model: model_pb2.Model) -> list[str]:
    """Returns the grids and tables that take the very numbers of a file."""
    return [it.name for it in model.inputs if it.type == model_pb2.Input.TYPE_NUMBERS]


def choose_kind(model: model_pb2.Model, name: str | None) -> model_pb2.AgentKind:
    return _choose(model, kinds_of(model), name, "kind", "kind")


def choose_links(model: model_pb2.Model, name: str | None) -> model_pb2.LinkSet:
    if not model.links:
        raise InvalidInputError(f"the model {model.name} has no links")
    return _choose(model, model.links, name, "set of links", "links")


def _choose(
    model: model_pb2.Model, parts: Sequence[Part], name: str | None, what: str, keyword: str
) -> Part:
    """The name may be left out if there is only one."""
    names = [it.name for it in parts]
    if name is None and len(parts) > 1:
        choices = " or ".join(f"{keyword}={it!r}" for it in names)
        raise InvalidInputError(f"{model.name} has more than one {what}, so give {choices}")
    if name is not None and name not in names:
        raise InvalidInputError(unknown_name(what, str(name), names))
    return parts[0 if name is None else names.index(name)]
