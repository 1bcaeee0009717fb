"""What release 0.1.0 wrote opens whole. Expected values are that release's own."""

import shutil
from pathlib import Path

import pytest
from programs import ROOT, assert_mentions, read_csv, running_server


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        yield running


@pytest.fixture(autouse=True)
def _with_the_study(_work_in_an_empty_folder):
    shutil.copytree(ROOT / "tests/fixtures/released/study", ".", dirs_exist_ok=True)


def numbers(path):
    return [float(cell) for row in read_csv(path) for cell in row.values()]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (("scene.toml",), "scene"),
        (("picture.png",), "scene"),
        (("./ants", "--set=agents=20", "--steps=9"), "ants"),
        (("flock.throng",), "flock"),
    ],
)
def test_a_start_leads_to_the_same_agents(throng, source, expected):
    # Another device rounds otherwise, and the run then reports that its hashes differ.
    throng.attempt("run", *source, "--agents-out=out.csv")
    assert numbers("out.csv") == pytest.approx(numbers(f"{expected}-agents.csv"), abs=0.01)


def test_a_checkpoint_of_a_folder_model_holds_its_agents_and_steps_on(throng):
    shutil.rmtree("ants")
    throng("run", "ants.throng", "--steps=0", "--agents-out=out.csv")
    assert Path("out.csv").read_text() == Path("ants-agents.csv").read_text()
    assert throng.json("run", "ants.throng", "--steps=2")["step"] == 11


def test_a_data_directory_comes_back():
    with running_server("--data-dir=data") as restored:
        assert restored.throng("agents", "flock", "-") == Path("flock-agents.csv").read_text()
        assert restored.throng.json("step", "flock", 1)["step"] == 13


def test_a_recording_whose_results_were_corrected_says_so(throng):
    result = throng.attempt("replay", "hunt.throng")
    assert result.returncode == 1
    assert_mentions(result.stderr, "results were corrected")
    assert "llvmpipe" not in result.stderr


def test_an_old_recording_does_what_it_did_then(throng):
    """Half a preset, and a speed that is now refused."""
    Path("old.toml").write_text(
        'model = "vicsek"\nsteps = 4\nrecorded_on = "Throng 0.1.0"\ncommands = [\n'
        "{ step = 1, parameters.params.speed = 1e-9 },\n"
        '{ step = 2, parameters = { preset = "clouds", params.agents = 400 } }]'
    )
    assert throng.json("run", "old.toml")["step"] == 4
