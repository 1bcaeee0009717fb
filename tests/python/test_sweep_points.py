"""Points from a file or a frame, and input files as a varied value."""

from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, read_csv

import throng
from throng import Plan

POINTS = [
    {"noise": 0.5, "agents": 1200, "boundary": "wrap"},
    {"noise": 1.234, "agents": 30, "boundary": "reflect"},
]


def points_of(text):
    Path("a.csv").write_bytes(text.encode())
    return Plan(model="m", steps=1, points="a.csv").points


@pytest.mark.parametrize(
    "text",
    [
        "noise,agents,boundary\n0.5,1200,wrap\n1.234,30,reflect",
        "\ufeffNoise; Agents; Boundary;\r\n0,5; 1200; wrap;\r\n;;;\r\n1,234; 30; reflect;\r\n",
        "My points\t\t\n\nnoise\tagents\tboundary\n5E-1\t1200.0\twrap\n1.234\t30\treflect\n",
        '"","noise","agents","boundary"\n"1",0.5,1200,"wrap"\n"2",1.234,30,"reflect"\n',
    ],
)
def test_a_file_as_people_save_it(text):
    assert points_of(text) == POINTS


@pytest.mark.parametrize(
    "text",
    ["noise\r\n0,5\r\n2\r\n1,5\r\n", 'noise\n"0,5"\n2\n"1,5"', ",noise\n0,0.5\n1,2\n2,1.5\n"],
)
def test_one_column(text):
    assert points_of(text) == [{"noise": 0.5}, {"noise": 2}, {"noise": 1.5}]


def test_bools_and_lists():
    assert points_of('a,b\nTRUE,"[1, 2]"\n') == [{"a": True, "b": (1, 2)}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n", "a.csv needs a header"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "a.csv:3: the row has 3 cells, but the header has 2"),
        ("a,b\n0,5,1\n1,5,2\n", "a.csv:2: the row has 3 cells, but the header has 2"),
        ("a\n0.5\n1,5\n", "a.csv:3: the row has 2 cells, but the header has 1"),
        ("a\nwrap\nreflect,wrap\n", "a.csv:3: the row has 2 cells, but the header has 1"),
        ("a\n1,200\n", "a.csv:2: a is 1,200, which can be read in two ways"),
        ("a,A\n1,2\n", "a.csv:1: two columns have the same name"),
        ("a,b\n1,2\n3,\n", "a.csv:3: b is empty"),
        ("a;b\n0,5;1.200\n", "a.csv:2: b is 1.200, which can be read in two ways"),
        ('a,b\n0.5,"1,200"\n', "a.csv:2: b is 1,200, which can be read in two ways"),
        ("a\n1\n\n1.0\n", "a.csv:4: points repeats a point"),
    ],
)
def test_a_mistake_has_its_line(text, message):
    with pytest.raises(throng.InvalidInputError, match=f"^{message}"):
        points_of(text)


def test_a_frame_and_its_named_index():
    frame = pd.DataFrame(POINTS)
    for given in (frame, frame.set_index("noise"), frame[::-1][::-1]):
        assert Plan(model="m", steps=1, points=given).points == POINTS
    with pytest.raises(throng.InvalidInputError, match=r"points\.1\.noise must be finite"):
        Plan(model="m", steps=1, points=pd.DataFrame({"noise": [1, None]}))


def test_the_file_is_beside_its_plan_is_checked_and_is_never_overwritten(client):
    Path("in").mkdir()
    plan = 'model = "vicsek"\nsteps = 0\npoints = "a.csv"\n'
    Path("in/p.toml").write_text(plan)
    Path("in/a.csv").write_text("noise\n1\n-2\n")
    with pytest.raises(throng.InvalidInputError, match=r"^in/a\.csv:3: noise must be"):
        throng.sweep("in/p.toml", client)
    Path("in/a.csv").write_text("noise\n1\n2\n")
    Path("in/p.toml").write_text(f'{plan}output = "a.csv"\n')
    with pytest.raises(throng.InvalidInputError, match="is an input of the plan"):
        throng.sweep("in/p.toml", client)


def test_input_files_are_varied_and_known_by_their_contents(client, performed):
    Path("in").mkdir()
    Path("in/a.csv").write_text("heading\n0\n0\n")
    Path("in/p.toml").write_text(
        'model = "vicsek"\nsteps = 3\n[grid]\ninputs.agents = ["a.csv", "b.csv"]\n'
    )
    for count in (3, 4):
        Path("in/b.csv").write_text("heading\n" + "1\n" * count)
        throng.sweep("in/p.toml", client)
        rows = read_csv("in/p-sweep.csv")
        assert [(it["inputs.agents"], int(it["agents"])) for it in rows] == [
            ("a.csv", 2),
            ("b.csv", count),
        ]
        for row in rows:
            inputs = {"agents": f"in/{row['inputs.agents']}"}
            alone = client.create("vicsek", seed=int(row["seed"]), inputs=inputs)
            alone.step(3)
            assert alone.hash() == row["hash"]
    assert performed == [0, 1, 1]
    assert [it["inputs.agents"] for it in read_csv("in/p-sweep.summary.csv")] == ["a.csv", "b.csv"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('[grid]\ninputs.agnets = ["a.csv"]', "unknown input .* did you mean 'inputs.agents'"),
        ('[grid]\ninputs.agents = ["a.csv", "no.csv"]', "cannot read no.csv: No such file"),
        ("[grid]\ninputs.agents = [3]", "inputs.agents takes the paths of files"),
        ('[grid]\nagents = [5]\ninputs.agents = ["a.csv"]', "the file of agents sets agents"),
        ('[params]\ninputs.agents = "a.csv"', "inputs.agents is no parameter"),
    ],
)
def test_a_wrong_input_shows_before_any_run(client, table, message):
    Path("a.csv").write_text("x\n1\n")
    Path("p.toml").write_text(f'model = "vicsek"\nsteps = 0\n{table}\n')
    with pytest.raises(throng.InvalidInputError, match=rf"^p\.toml:4: {message}"):
        throng.sweep("p.toml", client)


def test_values_are_judged_only_with_those_of_their_own_run():
    def sweep(**keys):
        plan = Plan(model=ROOT / "examples/models/predators", steps=0, **keys)
        return [(it["agents"], it["capacity"]) for it in throng.sweep(plan, client).rows()]

    with throng.local() as client:
        pairs = [(5, 20), (100, 128)]
        assert sweep(points=[{"agents": a, "capacity": c} for a, c in pairs]) == pairs
        assert sweep(params={"capacity": 20}, grid={"agents": [5, 6]}) == [(5, 20), (6, 20)]
        with pytest.raises(throng.SweepError, match=r"1 of 2 runs failed.*capacity of 20"):
            sweep(params={"agents": 100}, grid={"capacity": [20, 128]})
        with pytest.raises(throng.InvalidInputError, match="capacity of 20"):
            sweep(params={"agents": 100, "capacity": 20}, grid={"width": [9, 10]})

        crowded = client.experiment(ROOT / "examples/models/predators", steps=0, capacity=20)
        assert list(crowded.run({"agents": [5, 6]})["population"]) == [5, 6]
