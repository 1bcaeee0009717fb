"""Files, writes and reloads leave a model with links, lattices or ids in a sound state."""

import numpy as np
import pytest
from support import ROOT

import throng

WARREN = """
capacity = "width * height"
world = { size = ["width", "height"], boundary = "wrap" }
draw = [{ function = "ground", over = "pixels" }]
grids.grass = { type = "float", size = ["width", "height"] }
inputs.grass = { type = "numbers" }
links.ties = { generator = "ring" }
[parameters]
agents = { type = "int", default = 5, min = 1, max = 100 }
width = { type = "int", default = 6, min = 1, max = 100, needs_reset = true }
height = { type = "int", default = 6, min = 1, max = 100, needs_reset = true }
[fields]
position = { type = "vec2" }
"""
RULES = """
void move(inout Agent agent) {
  if (step_number == 0u && agent.id == 4u) die();
  if (step_number == 1u && agent.id == 0u) spawn(agent);
}
"""


def folder_with(folder, manifest, rules):
    (folder / "model.toml").write_text(manifest)
    (folder / "rules.glsl").write_text(rules)
    (folder / "draw.glsl").write_text("vec3 ground(vec2 pixel) { return vec3(0); }")
    return folder


@pytest.fixture(scope="module")
def client():
    with throng.local() as private:
        yield private


@pytest.fixture(scope="module")
def warren(tmp_path_factory):
    return folder_with(tmp_path_factory.mktemp("warren"), WARREN, RULES)


@pytest.fixture
def files(tmp_path):
    np.save(tmp_path / "grass.npy", np.zeros((20, 30)))
    (tmp_path / "one.csv").write_text("x,y\n25.5,15.5\n")
    return {"agents": tmp_path / "one.csv", "grass": tmp_path / "grass.npy"}


def test_agents_are_read_into_the_world_that_a_map_sizes(client, warren, files):
    together = client.create(warren, inputs=files)
    in_turn = client.create(warren)
    for name, file in files.items():
        in_turn.write_input(name, file)
    for simulation in (together, in_turn):
        assert simulation.read_agents()[["x", "y"]].tolist() == [(25.5, 15.5)]


def test_a_map_does_not_replace_a_size_that_was_given(client, warren, files):
    client.create(warren, {"height": 20}, inputs=files)
    with pytest.raises(throng.InvalidInputError, match="makes height 20"):
        client.create(warren, {"height": 6}, inputs=files)
    with pytest.raises(throng.ThrongError, match="makes height 20"):
        client.experiment(warren, steps=1, inputs=files).run_array({"height": [6]})


def test_the_ids_of_the_dead_stay_unused_after_a_write(client, warren):
    simulation = client.create(warren)
    simulation.step(1)
    simulation.write_agents(simulation.read_agents())
    simulation.step(1)
    assert simulation.read_agents()["id"].tolist() == [0, 1, 2, 3, 5]


def test_a_write_cannot_take_agents_from_an_edge_list(client, tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\n0,19\n")
    epidemic = client.create(
        ROOT / "examples/models/epidemic",
        {"agents": 20},
        inputs={"contacts": tmp_path / "edges.csv"},
    )
    epidemic.step(1)
    with pytest.raises(throng.InvalidInputError, match="no agent has the id 19"):
        epidemic.write_agents(epidemic.read_agents()[:10])


def test_a_field_that_a_reload_adds_starts_with_the_links(client, tmp_path):
    fixed = WARREN.replace('capacity = "width * height"', "")
    ring = client.create(folder_with(tmp_path, fixed, ""))
    ring.step(1)
    start = "void start(inout Agent agent) { agent.ties = tie_degree(agent); }"
    ring.reload(folder_with(tmp_path, fixed + 'ties = { type = "uint" }', start))
    assert ring.read_agents()["ties"].tolist() == [4] * 5


def test_a_lattice_that_only_a_file_places_goes_on_from_a_checkpoint(client, tmp_path):
    manifest = """lattice = true
        start = [{ function = "move" }]
        draw = [{ function = "ground", over = "pixels" }]
        fields.seen = { type = "int" }"""
    rules = "void move(inout Agent a) { for_each_agent_around(b, a.position, 1) ++a.seen; }"
    (tmp_path / "pair.csv").write_text("x,y\n1,1\n2,1\n")
    first = client.create(
        folder_with(tmp_path, manifest, rules), inputs={"agents": tmp_path / "pair.csv"}
    )
    first.step(1)
    first.save(tmp_path / "pair.throng")
    second = client.create(tmp_path / "pair.throng")
    second.step(1)
    assert second.read_agents()["seen"].tolist() == [3, 3]
