"""A transfer leaves no long queue in a slow link, where frames and controls would wait."""

import contextlib

import pytest
from narrow_link import NarrowLink
from support import COMMAND, run

import throng

# Of four values of four bytes each.
AGENTS = 200_000
# The largest chunk and a window, however the chunks happen to be timed.
LONGEST_QUEUE = 1.2 * 2**20


@pytest.fixture
def link(server):
    with contextlib.closing(NarrowLink(server.address, rate=8e6)) as narrow:
        yield narrow


@pytest.fixture
def crowd(client):
    return client.create("vicsek", name="crowd", agents=AGENTS, width=500, height=500)


def assert_paced(link):
    for lane in (link.down, link.up):
        assert lane.delivered > 1.5 * LONGEST_QUEUE
        assert lane.longest_queue < LONGEST_QUEUE


def test_arrays_in_python(crowd, link):
    with throng.connect(link.address) as far:
        simulation = far.attach(crowd.name)
        simulation.write_agents(simulation.read_agents())
    assert_paced(link)


def test_checkpoints_on_the_command_line(crowd, link):
    run(COMMAND, "save", crowd.name, "crowd.throng", "--server", link.address)
    run(COMMAND, "create", "crowd.throng", "--name", "copy", "--server", link.address)
    assert_paced(link)
