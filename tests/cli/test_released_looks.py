"""What release 0.1.0 stored is drawn as that release drew it."""

import shutil

import numpy as np
import pytest
from PIL import Image
from programs import ROOT


@pytest.fixture(autouse=True)
def _with_the_looks(_work_in_an_empty_folder):
    shutil.copytree(ROOT / "tests/fixtures/released/looks", ".", dirs_exist_ok=True)


def pixels(path):
    return np.asarray(Image.open(path), dtype=int)


@pytest.mark.parametrize(
    "source",
    [
        "physarum.png",
        "physarum.throng",
        "pale.png",
        "boids.png",
        "boids.toml",
        "markov.png",
        "space.png",
        "floxels.png",
    ],
)
def test_a_stored_file_keeps_its_look(throng, source):
    # Another device rounds otherwise, and the run then reports that its hashes differ.
    throng.attempt("run", source, "--size=160x120", "--image=out.png")
    gaps = abs(pixels("out.png") - pixels(source.split(".")[0] + ".png"))
    assert np.percentile(gaps, 99.5) <= 2


def test_that_look_is_a_setting_of_the_controls(throng):
    throng.attempt(
        "run", "pale.png", "--set=tile=true", "--set=ground_shading=auto", "--image=out.png"
    )
    before, after = pixels("pale.png"), pixels("out.png")
    assert before[:10].max() < 130
    assert after[:10].max() == 255
    assert after[:10].min() < 200
