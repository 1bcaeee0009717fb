"""The look parameters that Throng adds to every model. They have no bearing on a run's results."""

from typing import Any

from throng.v1 import model_pb2
from throng.values import decode_params

GROUP = "Darkroom"


def defaults(model: model_pb2.Model) -> dict[str, Any]:
    """Returns them by name, in the model's order."""
    look = model_pb2.Parameter.KIND_LOOK
    added = (it for it in model.parameters if it.group == GROUP and it.kind == look and not it.per)
    return decode_params({it.name: it.initial for it in added}, model)
