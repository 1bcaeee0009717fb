"""Packages that only some features need."""

import importlib
from typing import Literal

_EXTRAS = {
    "pandas": "pandas",
    "matplotlib": "plot",
    "distributed": "dask",
    "anywidget": "notebook",
    "scipy": "scipy",
    "networkx": "networkx",
    "PIL": "plot",
}
_INSTALLED_AS = {"PIL": "pillow"}


def require(
    package: Literal[
        "pandas", "matplotlib", "distributed", "anywidget", "scipy", "networkx", "PIL"
    ],
    purpose: str,
) -> None:
    """Raises an ImportError that says what to install, unless the package can be imported."""
    try:
        importlib.import_module(package)
    except ModuleNotFoundError as error:
        project = _INSTALLED_AS.get(package, package)
        raise ModuleNotFoundError(
            f"{purpose} needs {project}: run `pip install {project}`, "
            f"or install throng with its extra [{_EXTRAS[package]}]",
            name=package,
        ) from error
