"""The client of RunEnsemble, against the same runs done alone."""

import contextlib
import io
from pathlib import Path

import pytest
from PIL import Image
from relay import Relay
from support import ENDLESS, running_server

import throng
from throng import darkroom, ensembles
from throng.ensembles import Ensemble, Member, find_model, run_ensemble
from throng.scenes import Setup
from throng.uploads import InputFile
from throng.v1 import scene_pb2, view_pb2
from throng.v1 import service_pb2 as api

MEMBERS = [Member(seed, {"noise": seed, "agents": 10 + seed}) for seed in range(5)]


def start(client, members, inputs=None, **keys):
    setup = Setup(scene_pb2.Scene(model="vicsek"))
    model = find_model(client._link, setup.scene)
    for name, value in (inputs or {}).items():
        setup.set_input(model, name, value)
    ensemble = Ensemble(setup, model, **keys)
    return contextlib.closing(run_ensemble(client._link, ensemble, members))


def results_of(client, members, **keys):
    with start(client, members, **keys) as feed:
        ended = sorted(pair for news in feed for pair in news.ended)
    assert [index for index, _ in ended] == list(range(len(members)))
    return [result for _, result in ended]


def assert_as_alone(client, members, outcomes, steps, every):
    for member, outcome in zip(members, outcomes, strict=True):
        alone = client.create("vicsek", member.params, seed=member.seed)
        assert darkroom.defaults(alone.model) | outcome.params == alone.status().params
        assert outcome.samples.tolist() == alone.stats_array(steps, every)[1:].tolist()
        assert outcome.hash == alone.hash()


@pytest.mark.parametrize("per_call", [2, 100])
def test_each_run_is_as_it_is_alone(client, monkeypatch, per_call):
    monkeypatch.setattr(ensembles, "_MOST_RUNS_PER_CALL", per_call)
    assert_as_alone(client, MEMBERS, results_of(client, MEMBERS, steps=7, every=3), 7, 3)


def test_news_counts_every_step(client):
    with start(client, MEMBERS, warmup=2, steps=7) as feed:
        assert sum(news.steps for news in feed) == 5 * 9


def test_a_table_a_runs_own_file_a_picture_and_a_failure(client):
    Path("a.csv").write_text("x,y\n1,1\n2,2\n3,3\n")
    members = [
        Member(1, picture=True),
        Member(1, {"noise": -1}),
        Member(1, inputs={"agents": InputFile.at(Path("a.csv"))}),
    ]
    table, view = {"agents": {"x": [4, 5], "y": 1}}, view_pb2.View(width=24, height=16)
    first, refused, own = results_of(client, members, inputs=table, view=view)
    assert first.hash == client.create("vicsek", seed=1, inputs=table).hash()
    assert own.hash == client.create("vicsek", seed=1, inputs={"agents": "a.csv"}).hash()
    assert (Image.open(io.BytesIO(first.picture)).size, own.picture) == ((24, 16), b"")
    assert "noise must be" in refused.reason


def test_a_cut_link_repeats_and_loses_nothing(client, relay):
    last = results_of(client, MEMBERS, steps=50, every=1)[-1]
    relay.cut_at(last.hash.encode(), times=2)
    with throng.connect(relay.address) as far:
        outcomes = results_of(far, MEMBERS, steps=50, every=1)
    assert relay.cuts == 2
    assert_as_alone(client, MEMBERS, outcomes, 50, 1)


def test_runs_that_a_server_has_lost_start_afresh(client):
    last = results_of(client, MEMBERS, steps=9)[-1]
    with (
        running_server() as other,
        Relay(other.address) as relay,
        throng.connect(relay.address) as far,
    ):
        far.info()
        # The connection that follows the cut leads to a server that knows nothing of the first.
        relay.lead_to(client.address)
        relay.cut_at(last.hash.encode())
        outcomes = results_of(far, MEMBERS, steps=9)
    assert relay.cuts == 1
    assert_as_alone(client, MEMBERS, outcomes, 9, 9)


@pytest.mark.parametrize("steps", [1, ENDLESS])
def test_the_server_forgets_an_ensemble_that_has_ended_or_is_closed(client, monkeypatch, steps):
    monkeypatch.setattr(ensembles.secrets, "token_hex", lambda _: "mine")
    with start(client, MEMBERS, steps=steps) as feed:
        next(feed) if steps == ENDLESS else list(feed)
    requests = [api.RunEnsembleRequest(name="mine")]
    with (
        client._link.transport.exchange(requests, api.RunEnsembleResponse) as stream,
        pytest.raises(throng.NotFoundError),
    ):
        next(stream)


def test_runs_whose_lists_of_points_would_not_fit_in_one_message(client):
    setup = Setup(scene_pb2.Scene(model="physarum"))
    setup.override({"agents": 10, "width": 16, "height": 16})
    ensemble = Ensemble(setup, find_model(client._link, setup.scene))
    # Such a run takes 20 kB.
    members = [Member(0, inputs={"obstacles": [[8.0, 8.0]] * 800})] * 220
    ended = [it for news in run_ensemble(client._link, ensemble, members) for _, it in news.ended]
    assert len(ended) == 220
    assert len({it.hash for it in ended}) == 1
