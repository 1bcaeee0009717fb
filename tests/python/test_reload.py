"""Replacing the model of a simulation."""

from pathlib import Path

import numpy as np
import pytest
from support import read_csv

import throng
from throng.v1 import scene_pb2, service_pb2

MANIFEST = """
[fields]
count = { type = "float" }
[parameters]
agents = { type = "int", default = 8, min = 1, max = 99 }
stride = { type = "float", default = 1, min = 0, max = 50 }
bonus = { type = "float", default = 0, min = 0, max = 50 }
width = { type = "float", default = 10, min = 1, max = 50, needs_reset = true }
"""
RULES = "void move(inout Agent it) { it.count += params.stride + params.bonus; }\n"


@pytest.fixture(scope="module")
def private():
    with throng.local() as client:
        yield client


def save(manifest=MANIFEST, rules=RULES):
    Path("mine").mkdir(exist_ok=True)
    Path("mine/model.toml").write_text(manifest)
    Path("mine/rules.glsl").write_text(rules)
    return "./mine"


def column(simulation, name="count"):
    return list(simulation.read_agents()[name])


@pytest.fixture
def counter(private):
    with private.create(save()) as simulation:
        simulation.step(3)
        yield simulation


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_a_folder_as_editors_save_it(private, encoding, newline):
    Path("mine").mkdir()
    files = {"model.toml": f'title = "Zähler"{MANIFEST}', "rules.glsl": f"// Zähler\n{RULES}"}
    for name, text in files.items():
        Path("mine", name).write_text(text, encoding, newline=newline)
    with private.create("./mine") as simulation:
        simulation.step(2)
        assert (simulation.model.title, column(simulation)) == ("Zähler", [2] * 8)


def test_a_file_that_is_not_utf8_is_refused_and_the_old_model_runs_on(private, counter):
    Path("mine/rules.glsl").write_text(f"// Zähler\n{RULES}", "cp1252")
    for attempt in (private.check_model, counter.reload):
        with pytest.raises(throng.InvalidInputError, match=r"^rules\.glsl: .* save it as UTF-8"):
            attempt("mine/model.toml")
    counter.step()
    assert column(counter) == [4] * 8


def test_a_program_may_send_each_file_as_text_or_as_bytes_but_not_as_both(private):
    def check(**source):
        request = service_pb2.CheckModelRequest(source=scene_pb2.ModelSource(**source))
        return private._link.call(request, service_pb2.CheckModelResponse).model

    files = {"model.toml": f'\ufeff# Old Mac\rtitle = "Zähler"{MANIFEST}'}
    assert check(files=files, raw_files={"rules.glsl": RULES.encode()}).title == "Zähler"
    with pytest.raises(throng.InvalidInputError, match="in both files and raw_files"):
        check(files=files, raw_files={"model.toml": MANIFEST.encode()})


@pytest.mark.parametrize(
    ("name", "stat"),
    [
        ("vicsek", "order"),
        ("./vicsek", "mean_count"),
        ("mine", "mean_count"),
        ("a.b", "mean_count"),
    ],
)
def test_a_plan_finds_its_model_on_the_server_or_else_beside_itself(private, name, stat):
    Path("study").mkdir()
    Path(save()).rename(Path("study", name))
    Path("study/p.toml").write_text(f'model = "{name}"\nsteps = 1\nplot = []\n')
    throng.sweep("study/p.toml", private)
    assert stat in read_csv("study/p-sweep.csv")[0]


def test_new_rules_go_on_from_the_old_state(counter):
    before = counter.hash()
    assert counter.reload(save(rules=RULES.replace("+=", "*= 2.0 +"))) == 3
    assert counter.hash() == before
    counter.step(2)
    assert column(counter) == [27] * 8


def test_edited_defaults_apply_but_not_over_values_that_were_set(counter):
    counter.set(bonus=10)
    edited = MANIFEST.replace("default = 1,", "default = 2,").replace("default = 0", "default = 5")
    counter.reload(save(edited.replace("default = 8", "default = 9")))
    counter.step()
    assert column(counter) == [15] * 8 + [12]

    with pytest.warns(match="bonus.*dropped"):
        counter.reload(save(MANIFEST.replace("0, min = 0, max = 50", "0, min = 0, max = 1")))
    assert counter.params.bonus == 0


def test_a_new_field_takes_its_starting_value(counter):
    manifest = MANIFEST.replace("[parameters]", 'badge = { type = "uint" }\n[parameters]')
    counter.reload(save(manifest, RULES + "void start(inout Agent it) { it.badge = 2u * it.id; }"))
    assert (column(counter), column(counter, "badge")) == ([3] * 8, list(range(0, 16, 2)))
    assert counter.reload(save()) == 3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('count = { type = "float" }', 'count = { type = "vec2", columns = ["count", "more"] }'),
        ("default = 10", "default = 20"),
        ("[fields]", "capacity = 50\n[fields]"),
    ],
)
def test_it_starts_again_if_the_state_does_not_fit(counter, old, new):
    with pytest.warns(match="again"):
        counter.reload(save(MANIFEST.replace(old, new)))
    assert (counter.status().step, column(counter)) == (0, [0] * 8)


def test_the_old_model_runs_on_when_the_new_one_is_refused(counter):
    with pytest.raises(throng.InvalidInputError, match=r"rules\.glsl:1: .*'strid'"):
        counter.reload(save(rules=RULES.replace("stride", "strid")))
    assert "'strid'" in counter.status().reload_error
    with pytest.raises(throng.ThrongError, match="capacity of 2"):
        counter.reload(save("capacity = 2" + MANIFEST))
    counter.step()
    assert column(counter) == [4] * 8
    counter.reload(save())
    assert not counter.status().reload_error


def test_a_recording_starts_at_the_reload_and_replays_with_the_new_model(private, counter):
    counter.reload(save(rules=RULES.replace("+=", "-= random() *")))
    counter.step(2)
    counter.set(stride=7)
    counter.step(2)
    counter.save_recording("a.throng")
    with private.create("a.throng") as replay:
        assert replay.status().step == 3
        replay.run_to_end()
        assert replay.hash() == counter.hash()


def test_births_go_on_through_a_reload(private):
    rules = "void move(inout Agent it) { if (it.id % 2u == 0u) die(); spawn(it); }\n"
    with private.create(save("capacity = 40" + MANIFEST, rules)) as reloaded:
        with private.create("./mine") as unbroken:
            unbroken.step(5)
            reloaded.step(2)
            reloaded.reload(save("capacity = 40" + MANIFEST, "// The same.\n" + rules))
            reloaded.step(3)
            assert reloaded.hash() == unbroken.hash()
        reloaded.reload(save("capacity = 40" + MANIFEST, "void move(Agent it) { die(); }"))
        reloaded.step()
        assert np.size(reloaded.read_agents()["id"]) == 0


def source_of(client, **which):
    request = service_pb2.GetModelSourceRequest(**which)
    return client._link.call(request, service_pb2.GetModelSourceResponse).source


def test_a_simulation_gives_the_source_that_it_runs_but_not_its_folder(private, counter):
    source = source_of(private, simulation=counter.name)
    assert (source.name, source.folder) == ("mine", "")
    assert source.files == {"model.toml": MANIFEST, "rules.glsl": RULES}

    doubling = "void move(inout Agent it) { it.count *= 2.0; }\n"
    counter.reload(save(rules=doubling))
    with pytest.raises(throng.InvalidInputError):
        counter.reload(save(rules="no GLSL"))
    assert source_of(private, simulation=counter.name).files["rules.glsl"] == doubling


def test_a_simulation_of_a_built_in_model_gives_that_models_source(private):
    rules = Path(__file__).parents[2] / "shaders/models/vicsek/rules.glsl"
    with private.create("vicsek", params={"agents": 8}) as simulation:
        source = source_of(private, simulation=simulation.name)
    assert (source.name, source.files["rules.glsl"]) == ("vicsek", rules.read_text())
    with pytest.raises(throng.NotFoundError):
        source_of(private, simulation=simulation.name)
