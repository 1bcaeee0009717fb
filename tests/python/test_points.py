"""Points from lists, maps and TSPLIB, as sources of food."""

import itertools
import json
import math
import random
import shutil
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from support import COMMAND, ROOT, run

import throng

SIX = [(12, 40), (15, 43), (44, 8), (47, 11), (60, 52), (30, 61)]
SMALL = {"width": 200, "height": 120, "agents": 10}


@pytest.fixture(autouse=True)
def _with_the_files(_work_in_an_empty_folder):
    shutil.copytree(ROOT / "tests/fixtures/faults/files", ".", dirs_exist_ok=True)


def sources(simulation):
    return [node for node in simulation.network().nodes if node.kind != node.KIND_JUNCTION]


def places(simulation):
    return sorted((node.x, node.y) for node in sources(simulation))


def great_circle_km(a, b):
    (north_a, east_a), (north_b, east_b) = np.radians([a, b])
    along = math.sin(north_a) * math.sin(north_b)
    across = math.cos(north_a) * math.cos(north_b) * math.cos(east_a - east_b)
    return 6371 * math.acos(along + across)


@pytest.mark.parametrize("name", ["six.csv", "six.tsp"])
def test_near_points_stay_sources_of_their_own(client, name):
    with pytest.warns(throng.ThrongWarning, match="span only 48 by 53.*fit_points=True"):
        mesh = client.create("network", agents=10, inputs={"food": name})
    mesh.step(1)
    assert mesh.stats()["food_sources"] == 6
    assert places(mesh) == sorted(SIX)


@pytest.mark.parametrize("model", ["network", "physarum"])
def test_every_point_is_a_source_or_is_said_to_have_merged(client, model):
    draw = random.Random(1)
    points = [(draw.uniform(0, 59), draw.uniform(0, 39)) for _ in range(60)] + [(0, 5), (59.9, 5)]
    points += points[:2]
    table = pd.DataFrame(points, columns=["x", "y"]).assign(name=lambda it: "p" + it.index.map(str))
    world = {"width": 60, "height": 40, "agents": 10}
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        simulation = client.create(model, world, inputs={"food": table})
        backwards = client.create(model, world, inputs={"food": table[::-1]})
    groups = [node.name.split(" + ") for node in sources(simulation)]
    assert sorted(itertools.chain(*groups)) == sorted(table.name)
    merged = [name for group in groups if len(group) > 1 for name in group]
    assert {"p0", "p62", "p1", "p63"} <= set(merged)
    assert len(groups) > 50
    text = " ".join(str(it.message) for it in said)
    assert [name for name in merged if f"'{name}'" not in text] == []
    assert np.array_equal(simulation.read_grid("food"), backwards.read_grid("food"))


def test_a_lone_point_of_food_is_a_whole_disc_and_walls_may_overlap(client):
    inputs = {"food": [(20.3, 30.9), (150, 100)], "obstacles": [(80, 60), (82, 60)]}
    mesh = client.create("network", SMALL, inputs=inputs, food_radius=7, brush_radius=7)
    y, x = 2 * np.indices((60, 100)) + 1
    for grid, points in inputs.items():
        discs = np.any([np.hypot(x - px, y - py) <= 7 for px, py in points], axis=0)
        assert np.array_equal(mesh.read_grid(grid), discs), grid


def assert_fitted(simulation, points, width, height):
    """They are centred, in proportion, and 8 % of the shorter side from the nearest edges."""
    given = np.array(sorted(points), float)
    room = np.array([width, height]) - 0.16 * min(width, height)
    scale = min(room / np.ptp(given, axis=0))
    middle = (given.min(axis=0) + given.max(axis=0)) / 2
    expected = (given - middle) * scale + [width / 2, height / 2]
    assert np.array(places(simulation)) == pytest.approx(expected, abs=1e-3)


def test_points_are_fitted_to_each_world_in_proportion(client):
    # Centimetres apart on a national grid, which a float could not tell apart.
    far = [(-600_000 + x / 100, 5_800_000 + y / 100) for x, y in SIX]
    pd.DataFrame(far, columns=["easting", "northing"]).to_csv("far.csv")
    columns = {"x": "easting", "y": "northing"}
    with pytest.raises(throng.InvalidInputError, match=r"line 2.*outside.*fit_points=True"):
        client.create("network", SMALL, inputs={"food": "far.csv"}, columns=columns)
    with pytest.raises(throng.InvalidInputError, match=r"outside.*fit = true"):
        client.create("network", SMALL, inputs={"food": far})
    for food in (far, "far.csv"):
        mesh = client.create(
            "network", SMALL, inputs={"food": food}, columns=columns, fit_points=True
        )
        assert_fitted(mesh, far, 200, 120)
        mesh.set(width=100, height=300)
        mesh.reset()
        assert_fitted(mesh, far, 100, 300)
        mesh.save_scene("s.toml")
        assert client.create("s.toml").hash() == mesh.hash()


@pytest.mark.parametrize(
    "towns",
    [
        {"north": (52.41, 4.81), "east": (52.30, 5.12), "south": (52.21, 4.90)},
        {"north": (-16.0, 179.5), "east": (-17.0, -178.0), "south": (-18.1, 178.4)},
        {"north": (64.1, -21.9), "east": (55.8, 37.6), "south": (38.7, -9.1)},
    ],
)
def test_towns_are_projected_north_up_and_measured_in_kilometres(client, towns):
    table = pd.DataFrame.from_dict(towns, "index", columns=["Lat", "Lon"]).rename_axis("City")
    client.create("network", SMALL, inputs={"food": table}).save("s.throng")
    mesh = client.create("s.throng")
    mesh.step(40)
    nodes = {node.name: node for node in sources(mesh)}
    assert nodes["north"].y < nodes["south"].y
    assert nodes["east"].x > max(nodes["north"].x, nodes["south"].x)
    for name, place in towns.items():
        assert (nodes[name].latitude, nodes[name].longitude) == pytest.approx(place, abs=1e-4)

    sides = {
        pair: great_circle_km(*map(towns.get, pair)) for pair in itertools.combinations(towns, 2)
    }
    network = mesh.network()
    measures = network.measures
    assert measures.tree_length_km == pytest.approx(sum(sorted(sides.values())[:2]), rel=0.006)
    km_per_unit = measures.tree_length_km / measures.tree_length
    for (a, b), km in sides.items():
        on_the_map = math.dist((nodes[a].x, nodes[a].y), (nodes[b].x, nodes[b].y))
        assert on_the_map * km_per_unit == pytest.approx(km, rel=0.02)
    assert measures.length_km == pytest.approx(sum(link.length_km for link in network.links))
    assert measures.length_km == pytest.approx(measures.length * km_per_unit, rel=0.03)


def test_names_travel_into_the_exports_as_text(client):
    names = ["<script>alert(1)</script>", 'Ré & "Oléron" ]]>', "{0} \uffff\x1b", "Westport"]
    pd.read_csv("towns.csv").assign(name=names).to_csv("towns.csv", index=False)
    mesh = client.create("network", SMALL, name="towns", inputs={"food": "towns.csv"})
    mesh.step(40)
    mesh.save_network("n.graphml")
    mesh.save_network("n.svg")
    shown = sorted([*names[:2], "{0} ??", "Westport"])
    graph, picture = ElementTree.parse("n.graphml"), ElementTree.parse("n.svg")
    assert sorted(it.text for it in graph.iterfind(".//*[@key='node_name']")) == shown
    assert sorted(it.text for it in picture.iterfind(".//*[@class='name']")) == shown
    assert picture.find(".//{*}script") is None
    declared = {key.get("id") for key in graph.iterfind("{*}key")}
    assert {it.get("key") for it in graph.iterfind(".//{*}data")} == declared
    assert "edge_length_km" in declared

    report = json.loads(
        run(COMMAND, "--server", client.address, "network", "towns", "--json").stdout
    )
    assert report["length_km"] == mesh.network().measures.length_km
    assert {"name": "Westport", "latitude": 52.33}.items() <= report["sources"][2].items()


def test_the_command_fits_points_and_tells_two_tables_apart(client):
    Path("food.csv").write_text("east,north\n" + "".join(f"{x},{y}\n" for x, y in SIX))
    create = (COMMAND, "--server", client.address, "create", "network", "--name=a")
    files = ("--agents-in=three.csv", "--input=food=food.csv", "--fit")
    options = "--column food.x=east --column food.y=north"
    assert options in run(*create, *files, status=2).stderr
    run(*create, *files, *options.split())
    assert_fitted(client.attach("a"), SIX, 400, 240)
    assert list(client.attach("a").read_agents()["x"]) == [1, 2, 3]


def test_two_inputs_are_not_fitted_to_different_maps(client):
    with pytest.raises(throng.InvalidInputError, match="would not line up"):
        client.create("network", SMALL, inputs={"food": "towns.csv", "obstacles": "towns.csv"})
