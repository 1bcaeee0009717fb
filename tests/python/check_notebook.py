"""For scripts/check-python: what a view says outside a notebook. tests/notebook has the rest."""

from pathlib import Path

import pytest

import throng
from throng import notebook


def test_a_view_needs_a_notebook(flock, monkeypatch):
    monkeypatch.setattr(notebook, "SCRIPT", Path(__file__))
    with pytest.raises(throng.ThrongError, match="needs a notebook"):
        flock.view()


def test_a_view_needs_its_script(flock, monkeypatch):
    monkeypatch.setattr(notebook, "SCRIPT", Path("widget.js"))
    with pytest.raises(throng.ThrongError, match=r"needs widget\.js.*wheels"):
        flock.view()


def test_a_view_needs_room(flock):
    with pytest.raises(throng.InvalidInputError, match="height"):
        flock.view(height=0)
