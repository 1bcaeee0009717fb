"""Plays Floxels through the API, as a script would."""

import math

from programs import read_csv


class Game:
    def __init__(self, throng):
        self._throng = throng
        throng("create", "floxels", "--preset", "classic", "--name", "game")

    def step(self, count):
        return self._throng.json("step", "game", count)["stats"]

    def hold(self, place):
        self._throng("tool", "game", "gather", *place)

    def release(self):
        self._throng("tool", "game", "--release")

    def team(self, number):
        """Returns the places of the team's free floxels, the weakest first."""
        self._throng("agents", "game", "agents.csv")
        rows = sorted(read_csv("agents.csv"), key=lambda row: int(row["score"]))
        return [
            (float(row["x"]), float(row["y"]))
            for row in rows
            if (int(row["team"]), int(row["mode"])) == (number, 0)
        ]


def test_a_player_summons_releases_converts_and_gathers(throng):
    game = Game(throng)
    stats = game.step(60)
    assert (stats["population.0"], stats["population.1"]) == (500, 0)

    game.hold((6.5, 4.5))
    stats = game.step(30)
    assert (stats["population.0"], stats["population.1"], stats["stored"]) == (400, 100, 100)
    assert game.team(1) == []

    weakest = game.team(0)[0]
    game.hold(weakest)
    game.step(1)
    game.release()
    assert game.step(1)["stored"] == 0
    assert max(math.dist(place, weakest) for place in game.team(1)) < 0.4

    stats = game.step(10)
    assert stats["population.1"] > 100
    assert stats["population.0"] + stats["population.1"] == 500

    game.hold(weakest)
    gathered = game.step(45)
    assert gathered["stored"] == gathered["population.1"] > 100
