"""Files of kinds and links, and histograms. The farm's rules give the expected values."""

import re
import signal
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from programs import (
    ENDLESS,
    ROOT,
    assert_mentions,
    finish,
    has_draft,
    names_in,
    read_csv,
    running_server,
    wait_until,
)

HENS = "id,age,broody,memory_0,memory_1\n2,-2147483648,1,-1,4\n5,0,0,2,-5\n7,2147483647,1,-3,6\n"
FRIENDS = "source,target,trust,kin\n2,7,0.25,1\n"
GIVEN = ("farm", "--input", "hens=hens.csv", "--input", "friends=friends.csv")


@pytest.fixture(scope="module")
def server():
    with running_server("--models", ROOT / "tests/fixtures/models") as running:
        yield running


@pytest.fixture
def farm(throng):
    Path("hens.csv").write_text(HENS)
    Path("friends.csv").write_text(FRIENDS)
    throng("create", *GIVEN, "--name", "farm")
    return "farm"


def test_each_kind_and_set_gets_a_file(throng):
    outputs = ("--agents-out", "a.csv", "--trajectory-out", "t.csv.gz", "--links-out", "l.npz")
    result = throng.attempt("run", "farm", "--steps", 1, *outputs)
    assert result.returncode == 0, result.stderr
    assert "a.csv is divided into a.hens.csv, a.foxes.csv" in result.stderr
    assert names_in() == [
        *("a.foxes.csv", "a.hens.csv", "l.friends.npz", "l.hunts.npz"),
        *("t.foxes.csv.gz", "t.hens.csv.gz"),
    ]
    assert [it["age"] for it in read_csv("a.hens.csv")] == ["0", "1", "2", "0"]
    assert pd.read_csv("t.foxes.csv.gz")["step"].tolist() == [0, 0, 1, 1]


def test_an_interrupted_run_keeps_every_kind(throng):
    outputs = ("--agents-out", "a.csv", "--trajectory-out", "t.csv")
    with throng.background("run", "farm", *ENDLESS, *outputs) as process:
        wait_until(lambda: has_draft(1))
        process.send_signal(signal.SIGINT)
        assert finish(process).returncode == 1
    assert names_in() == [f"{it}.{kind}.partial.csv" for it in "at" for kind in ("foxes", "hens")]


def test_the_report_names_the_files(throng, farm):
    result = throng.attempt("agents", farm, "a.csv", "--json")
    files = '"files":{"hens":"a.hens.csv","foxes":"a.foxes.csv"}'
    assert result.stdout == f'{{"name":"farm",{files},"step":0,"agents":5}}\n'
    report = throng.json("links", farm, "l.csv", "--link-set", "friends")
    assert report == {"name": farm, "file": "l.csv", "step": 0, "links": 1}


@pytest.mark.parametrize("ending", [".csv", ".npz"])
def test_what_is_written_can_be_read_again(throng, farm, ending):
    throng("agents", farm, f"h{ending}", "--kind", "hens")
    throng("links", farm, f"f{ending}", "--link-set", "friends")
    again = ("--input", f"hens=h{ending}", "--input", f"friends=f{ending}")
    assert (
        throng.json("run", "farm", *again, "--steps", 0)["hash"] == throng.json("get", farm)["hash"]
    )


def test_columns_keep_their_types(throng, farm):
    throng("agents", farm, "h.npz", "--kind", "hens")
    hens, given = np.load("h.npz"), pd.read_csv("hens.csv")
    assert (hens["age"].dtype, hens["broody"].dtype) == (np.int32, bool)
    assert {key: hens[key].tolist() for key in given} == given.to_dict("list")
    assert throng("links", farm, "-", "--link-set", "friends") == FRIENDS


def test_networkx_reads_the_graphml(throng, farm):
    Path("hunts.csv").write_text("source,target\n1,5\n")
    throng("input", farm, "hunts=hunts.csv")
    assert throng.attempt("links", farm, "l.graphml").returncode == 0
    friends, hunts = nx.read_graphml("l.friends.graphml", int), nx.read_graphml("l.hunts.graphml")
    assert (friends.is_directed(), hunts.is_directed()) == (False, True)
    assert list(friends.edges(data=True)) == [(2, 7, {"trust": 0.25, "kin": True})]
    assert dict(friends.nodes(data="age")) == {2: -(2**31), 5: 0, 7: 2**31 - 1}
    assert set(hunts) == {"foxes.0", "foxes.1", "hens.2", "hens.5", "hens.7"}
    assert list(hunts.edges) == [("foxes.1", "hens.5")]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("farm", "--agents-out", "-"), ("hens, foxes", "--kind")),
        (("farm", "--agents-out", "a.csv", "--kind", "fox"), ("'fox' is unknown", "hens, foxes")),
        (("farm", "--kind", "hens"), ("requires --agents-out",)),
        (("farm", "--links-out", "l.gexf"), (".graphml",)),
        (("farm", "--links-out", "no/l.csv"), ("no/l.csv",)),
        (("vicsek", "--links-out", "l.csv"), ("has no links",)),
    ],
)
def test_a_bad_output_is_refused(throng, arguments, words):
    assert_mentions(throng.refusal("run", *arguments, *ENDLESS), *words)
    assert names_in() == []


def test_a_kinds_file_does_not_replace_another_output(throng):
    outputs = ("--agents-out", "a.csv", "--stats-out", "a.hens.csv")
    result = throng.attempt("run", "farm", *ENDLESS, *outputs)
    assert (result.returncode, names_in()) == (2, [])
    assert "two outputs would both be written to a.hens.csv" in result.stderr


def test_an_unknown_model_beside_inputs_is_blamed_on_its_line(throng):
    Path("a.csv").write_text("x,y\n1,1\n")
    Path("s.toml").write_text('model = "fram"\ninputs.hens = "a.csv"\n')
    assert "s.toml:1: unknown model 'fram'" in throng.refusal("run", "s.toml", "--steps", 0)


def test_a_file_sets_the_number_of_its_kind(throng):
    Path("f.csv").write_text("need\n1\n2\n4\n")
    Path("a.csv").write_text("10\n20\n30\n")
    inputs = ("--input", "foxes=f.csv", "--input", "appetite=a.csv", "--column", "hunger=need")
    result = throng.attempt("run", "farm", *inputs, "--set", "foxes=9", "--steps", 1)
    assert "f.csv has 3 foxes, which overrides --set foxes=9" in result.stderr
    assert re.search(r"^  hunger +67$", result.stdout, re.MULTILINE)


def test_a_histogram_has_its_bins_in_order(throng):
    text = throng("run", "farm", "--steps", 0, "--stats-out", "s.csv")
    [row] = read_csv("s.csv")
    bins = [(key, it) for key, it in row.items() if key.startswith("ages.")]
    parts = ("below", *range(12), "above")
    assert bins == list(zip((f"ages.{it}" for it in parts), "11010100000000", strict=True))
    bar = "#" * 40
    assert f"of ages\n  below 0   1  {bar}\n  0 to 0.5  1  {bar}\n  0.5 to 1  0\n" in text
    assert "ages.0" not in text


def test_the_description_has_every_part(throng):
    assert_mentions(
        re.sub(" +", " ", throng("describe", "farm")),
        "ages.B (a histogram from 0 to 6: B is below, a bin from 0 to 11, or above)",
        "hens They lay at the age of 2, and die at 3. (capacity: 100)",
        "friends among hens",
        "hunts from foxes to hens",
        "appetite float 3 How fast each fox gets hungry.",
        "soil Numbers",
        "Columns of foxes",
        "memory_0, memory_1",
        "kin (1 or 0)",
    )


def test_a_benchmark_counts_all_kinds(throng):
    [entry] = throng.json("bench", "farm", "--check")["benchmarks"]
    assert (entry["agents"], entry["passed"]) == (6, True)
