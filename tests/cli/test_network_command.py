"""`throng network`."""

import math
from pathlib import Path
from xml.etree import ElementTree

import pytest
from programs import assert_mentions, names_in


def test_a_network_is_measured_and_exported(throng):
    Path("food.csv").write_text("x,y\n9,9\n55,31\n")
    world = ("--set", "width=64", "--set", "height=40", "--set", "arrangement=none")
    throng(
        "create",
        "network",
        "--preset",
        "maze",
        *world,
        "--input",
        "food=food.csv",
        "--name",
        "pair",
    )
    throng("set", "pair", "exponent=1.3", "sweeps=10")
    throng("step", "pair", 80)
    report = throng.json("network", "pair", "--graphml", "pair.graphml", "--svg", "pair.svg")
    assert (report["joined"], report["step"], report["loops"]) == (True, 80, 0)
    assert report["tree_length"] == pytest.approx(math.hypot(46, 22))
    assert 1 <= report["length_ratio"] < 1.08
    graph = ElementTree.parse("pair.graphml")
    assert float(graph.findtext(".//{*}data[@key='edge_length']")) == report["length"]
    assert len(ElementTree.parse("pair.svg").findall(".//{*}circle[@class='food']")) == 2
    assert_mentions(throng("network", "pair"), "yes: 2 of 2", "mean path", "tolerance")
    apart = throng.json("network", "pair", "--threshold", 9)
    assert (apart["length_ratio"], apart["sources"][1]["state"]) == (None, "apart")


def test_what_cannot_be_measured_is_refused(throng, demo):
    assert_mentions(throng.failure("network", demo, "--svg", "a.svg"), "no food")
    assert_mentions(throng.refusal("network", demo, "--threshold", -1), "threshold")
    throng("create", "vicsek", "--name", "flock")
    assert_mentions(throng.refusal("network", "flock"), "vicsek", "no network")
    assert names_in() == []
