"""The examples, in their quick versions, and the code on the manual's pages."""

import re
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence
from support import ROOT, code_blocks, read_csv, run

import throng


def example(name, *arguments):
    return run(sys.executable, ROOT / "examples" / name, "--quick", *arguments).stdout


def test_the_phase_diagram_goes_from_order_to_disorder():
    example("phase_diagram.py")
    rows = read_csv("phase_diagram.summary.csv")
    order = {(int(it["agents"]), float(it["noise"])): float(it["order_mean"]) for it in rows}
    for agents in (36, 100):
        assert order[agents, 0.5] > order[agents, 3] > order[agents, 6]
        # The mean length of the mean of N random unit vectors is sqrt(pi / 4N).
        assert abs(order[agents, 6] - np.sqrt(np.pi / 4 / agents)) < 0.07
    assert Image.open("phase_diagram.plot.png").format == "PNG"


def test_the_binder_cumulant_has_its_limits():
    example("binder.py")
    rows = read_csv("binder.csv")
    assert len(rows) == 9
    for ordered, _, disordered in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
        assert abs(float(ordered["G"]) - 2 / 3) < 0.005
        # For N random unit vectors, <order^2> = 1 / N and <order^4> = (2N - 1) / N^3.
        exact = 1 / 3 + 1 / (3 * int(disordered["agents"]))
        assert abs(float(disordered["G"]) - exact) < 0.07
        # 1,600 independent samples of a Gaussian give a standard error of 2 / (3 sqrt(1600)).
        assert 1 / 4 < float(disordered["error"]) * 60 < 2.5
    assert Image.open("binder.png").format == "PNG"


def test_the_fit_recovers_the_values_that_made_its_data():
    found = dict(re.findall(r"(\w+): found ([\d.]+)", example("fit.py")))
    assert abs(float(found["noise"]) - 3.5) < 0.35
    assert abs(float(found["radius"]) - 0.5) < 0.2
    assert Image.open("fit.png").format == "PNG"


def test_the_film_turns_from_red_to_blue(client):
    example("film.py")
    film = ImageSequence.Iterator(Image.open("film.webp"))
    colours = [np.asarray(frame.convert("RGB")).mean(axis=(0, 1)) for frame in film]
    assert (len(colours), colours[2].argmax(), colours[-1].argmax()) == (11, 0, 2)
    assert client.create("film.toml").status().steps_left == 660


def test_the_python_page_runs():
    run(sys.executable, "-c", "\n".join(code_blocks("python.md", "python")))
    assert Path("flock.png").exists()


def test_the_plan_on_the_sweeps_page_is_valid():
    Path("p.toml").write_text(code_blocks("sweeps.md", "toml")[0])
    assert throng.read_plan("p.toml").model == "vicsek"
