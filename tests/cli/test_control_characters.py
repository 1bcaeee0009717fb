"""What a model or a scene says cannot steer the terminal, or break out of a Markdown table."""

import re
from pathlib import Path

import pytest
from programs import running_server

# Retitle the window, clear the screen in C1, delete, reverse the text, and return to column 0.
NASTY = r"a\u001b]0;title\u0007\u009b2J\u007f\u202e\r\nz"
SHOWN = "a?]0;title??2J??  z"
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

MANIFEST = f"""
title = "{NASTY}"
summary = "{NASTY}"
credit = "{NASTY} Czirók"
species = ["{NASTY} <b>"]
step = [{{ function = "move" }}]
presets.calm.help = "{NASTY}"
[parameters.pace]
type = "float"
default = 1
min = 0
max = 2
unit = "{NASTY}"
group = "{NASTY} <b>"
help = '''one | two \\| three
four <img> [five](six)'''
"""


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        yield running


@pytest.fixture
def model():
    Path("odd").mkdir()
    Path("odd/model.toml").write_text(MANIFEST)
    Path("odd/rules.glsl").write_text("void move(inout Agent a) {}")
    return "./odd"


def output(throng, *arguments):
    """Returns all that a run prints, which must be harmless. Text mode would hide a CR."""
    result = throng.attempt(*arguments, text=False)
    text = (result.stdout + result.stderr).decode()
    assert not CONTROLS.search(text), text
    return text


def test_a_model_with_control_characters_opens_and_prints_as_text(throng, model):
    manual = output(throng, "describe", model)
    assert manual.count(SHOWN) == 7
    assert "Czirók" in manual
    throng("run", model, "--steps", 1, "--save", "odd.throng")
    assert throng.json("run", "odd.throng", "--steps", 1)["step"] == 2


def test_its_texts_stay_in_their_cell_of_a_markdown_table(throng, model):
    markdown = output(throng, "describe", model, "--markdown")
    assert r"| one \| two \\\| three four \<img> \[five](six) |" in markdown
    assert not re.search(r"(?<!\\)<", markdown)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("model.toml", f'parameters."{NASTY}".typ = 1'),
        ("model.toml", f'step = [{{ function = "{NASTY}" }}]'),
        ("model.toml", "title = \x9b2J\u202e"),
        ("rules.glsl", '#include "\x9b\u202e.glsl"\nvoid move(inout Agent a) {}'),
        ("rules.glsl", "#error \x1b[2J\x9b\nvoid move(inout Agent a) {}"),
        ("\x9b\u202e.glsl", "#extension all : warn\nvoid broken() {"),
    ],
    ids=range(6),
)
def test_errors_quote_a_model_as_text(throng, model, file, text):
    Path(model, "rules.glsl").write_text("void move(inout Agent a) { oops }")
    Path(model, file).write_text(text)
    assert re.search(r"\.(toml|glsl):\d", output(throng, "check", model))


def test_the_log_quotes_a_model_as_text(model):
    Path(model, "model.toml").write_text('"\x9b2J\u202e" = 1')
    with running_server("--models", model) as server:
        assert "unknown key '?2J?'" in server.log()


@pytest.mark.parametrize(
    "line",
    [
        f'incomplete = "{NASTY}"',
        f'recorded_on = "{NASTY}"\nresults_version = 1000\ncommands = [{{ hash = "0" }}]',
        f'inputs.agents = "{NASTY}"',
    ],
    ids=range(3),
)
def test_a_scene_prints_as_text(throng, line):
    Path("scene.toml").write_text(f'model = "vicsek"\nsteps = 1\n{line}')
    assert SHOWN in output(throng, "run", "scene.toml")


def test_a_column_of_a_table_prints_as_text(throng):
    Path("agents.csv").write_text("x,y,\x9b2J\u202e\n1,1,1\n")
    assert "?2J?" in output(throng, "run", "vicsek", "--steps", 0, "--agents-in", "agents.csv")
