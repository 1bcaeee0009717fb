"""Simulation.network, on a field that is drawn for it."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import throng


def test_a_drawn_triangle_is_measured_and_saved(client):
    corners = [[10.5, 10.5], [50.5, 10.5], [10.5, 40.5]]
    mould = client.create(
        "physarum", width=64, height=48, agents=1, boundary="reflect", inputs={"food": corners}
    )
    y, x = np.mgrid[:48, :64] - 10
    depth = np.minimum(np.minimum(x, y), (120 - 3 * x - 4 * y) / 5)
    mould.write_grid("traffic", np.abs(depth) < 0.8)
    network = mould.network()
    measures = network.measures
    assert (measures.joined, measures.tolerance, measures.tree_length) == (
        True,
        1,
        pytest.approx(70),
    )
    assert sorted(it.length for it in network.links) == pytest.approx([30, 40, 50], abs=1.5)
    assert measures.path_ratio == pytest.approx(120 / 140, abs=0.02)
    assert [[it.x, it.y] for it in network.nodes] == corners
    assert not mould.network(threshold=2).measures.joined
    mould.save_network("triangle.graphml")
    assert len(ElementTree.parse("triangle.graphml").findall(".//{*}edge")) == 3
    with pytest.raises(throng.InvalidInputError, match="must end in"):
        mould.save_network("triangle.png")


def test_a_large_network_arrives_whole(client):
    side = 600
    mould = client.create(
        "physarum",
        width=side,
        height=side,
        agents=1,
        food_radius=0,
        inputs={"food": [[0.5, 0.5], [300.5, 300.5]]},
    )
    y, x = np.mgrid[:side, :side]
    mould.write_grid("traffic", (x % 5 == 0) | (y % 5 == 0))
    network = mould.network()
    assert (len(network.nodes), len(network.links)) == (120**2, 2 * 120**2)
    mould.save_network("mesh.graphml")
    assert len(ElementTree.parse("mesh.graphml").findall(".//{*}edge")) == 2 * 120**2
    assert Path("mesh.graphml").stat().st_size > 4 << 20
