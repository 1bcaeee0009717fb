"""Plan files, and the runs that a plan stands for."""

import hashlib
from pathlib import Path

import numpy as np
import pytest

import throng
from throng import Plan, Range
from throng.sweeps.design import Design

PLAN = """\
# Größe
model = "physarum"
steps = 10
samples = 2

[params]
decay = 1
speed.0 = 2

[grid]
"turn.1" = [0, 0.5]
deposit = { min = 0.1, max = 0.4, count = 4 }

[random.diffusion]
min = 0.1
max = 1
log = true

[[points]]
width = 32

[[points]]
width = 64
height = 64
"""


def read(text, encoding="utf-8"):
    Path("p.toml").write_bytes(text.encode(encoding))
    return throng.read_plan("p.toml")


def list_runs(plan, whole):
    return list(Design(plan, whole))


def values(key, whole=(), **keys):
    return [run.values[key] for run in list_runs(Plan(model="m", steps=1, **keys), whole)]


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")],
)
def test_a_file_is_a_plan(encoding, newline):
    assert read(PLAN.replace("\n", newline), encoding) == Plan(
        model="physarum",
        steps=10.0,
        samples=2,
        params={"decay": 1.0, "speed.0": 2},
        grid={"turn.1": np.array([0, 0.5]), "deposit": Range(0.1, 0.4, 4)},
        random={"diffusion": Range(0.1, 1, log=True)},
        points=[{"width": 32}, {"width": 64, "height": 64}],
        output=Path("p-sweep.csv"),
    )


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_plan_that_is_not_utf8_is_refused(encoding):
    with pytest.raises(throng.InvalidInputError, match=r"^p\.toml: .* save it as UTF-8"):
        read(PLAN, encoding)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("samples", "sampels", ":4: unknown key 'sampels'; did you mean 'samples'?"),
        ("[grid]", "[gird]", ":10: unknown key 'gird'; did you mean 'grid'?"),
        ("count", "cuont", ":12: unknown key 'cuont'; did you mean 'count'?"),
        ("log =", "logg =", ":17: unknown key 'logg'; did you mean 'log'?"),
        ("steps = 10", "steps = -1", ":3: steps must be a whole number"),
        ("steps = 10", "steps = ", ":3: Invalid value"),
        ("steps = 10", "steps =\xa010", r":3: Invalid value in 'steps =\xa010'"),
        ("steps = 10", "", ": a plan needs steps"),
        ("steps = 10\nsamples = 2\n\n[params]", "[params]\nsteps = 1", ":4: a plan needs steps"),
        ("samples = 2", "", ":14: random and samples"),
        ("samples = 2", "samples = 1e9", ": the plan has 16,000,000,000 runs"),
        ("# Größe", 'sampling = "sobel"', ":1: unknown sampling 'sobel'; did you mean 'sobol'?"),
        ("# Größe", 'summary = ["maks"]', ":1: unknown summary 'maks'"),
        ("# Größe", "confidence = 95", ":1: confidence must be between 0 and 1"),
        ("# Größe", "common_random_numbers = 1", ":1: common_random_numbers must be true or"),
        ("# Größe", "until = 1", ":1: until must be a string"),
        ("[0, 0.5]", "0.5", ":11: grid.turn.1 must be a list"),
        ("[0, 0.5]", "[]", ":11: grid.turn.1 has no values"),
        ("[0, 0.5]", "[1, 1.0]", ":11: grid.turn.1 repeats a value"),
        ("speed.0 = 2", "speed.0 = nan", ":8: params.speed.0 must be finite"),
        (", count = 4", "", ":12: grid.deposit needs a count"),
        ("min = 0.1\n", "min = 0\n", ":14: random.diffusion is logarithmic"),
        ("height = 64", "decay = 2020-01-01", ":24: points.1.decay must be a number"),
        ("height = 64", "decay = 0", ":24: decay is given more than once"),
        ('model = "physarum"', "model = 3", ":2: model must be a string"),
        ("decay = 1", "decay = " + "[" * 5000, ": its lists or tables are nested too deeply"),
        ("decay = 1", "#" * 2**20, " is over 1 MiB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_has_its_line(old, new, message):
    with pytest.raises(throng.InvalidInputError) as refusal:
        read(PLAN.replace(old, new))
    assert str(refusal.value).startswith(f"p.toml{message}")


def test_every_combination_is_run_with_a_seed_of_its_own():
    plan = Plan(model="m", steps=1, grid={"a": [1, 2], "b": ["x", "y"]}, replicates=500)
    runs = list_runs(plan, ())
    assert [[*run.values.values()] for run in runs[::500]] == [
        [1, "x"],
        [1, "y"],
        [2, "x"],
        [2, "y"],
    ]
    assert len({run.seed for run in runs}) == 2000


def test_seeds_are_as_the_manual_says():
    """Published tables depend on this."""
    plan = Plan(model="m", steps=1, seed=7, grid={"b": [2], "a": ["x"]}, replicates=2)
    text = b'["seed", 7, {"a": "x", "b": 2.0}, 0, 1, 0]'
    assert list_runs(plan, ())[1].seed == int(hashlib.sha256(text).hexdigest()[:12], 16)
    fraction = int(hashlib.sha256(b'["value", 7, "a", 1]').hexdigest()[:12], 16) / 2**48
    assert values("a", seed=7, samples=2, random={"a": Range(0, 1)})[1] == round(fraction, 11)


def test_a_seed_that_is_taken_makes_the_counter_go_up(monkeypatch):
    monkeypatch.setattr("throng.sweeps.design._SEED_BITS", 8)
    expected = []
    for replicate in range(60):
        texts = (f'["seed", 0, {{}}, 0, {replicate}, {counter}]' for counter in range(99))
        seeds = (hashlib.sha256(text.encode()).digest()[0] for text in texts)
        expected.append(next(seed for seed in seeds if seed not in expected))
    assert [run.seed for run in list_runs(Plan(model="m", steps=1, replicates=60), ())] == expected


def test_common_seeds_are_those_of_a_plan_that_varies_nothing():
    keys = {"model": "m", "steps": 1, "replicates": 2}
    plain = [run.seed for run in list_runs(Plan(**keys), ())]
    common = Plan(**keys, grid={"a": [1, 2, 3]}, common_random_numbers=True)
    assert [run.seed for run in list_runs(common, ())] == plain * 3


@pytest.mark.parametrize("sampling", ["latin_hypercube", "sobol"])
def test_even_samples_have_one_in_each_slice_of_each_range(sampling):
    keys = {"sampling": sampling, "samples": 16, "random": {"a": Range(0, 16), "b": Range(1, 16)}}
    assert sorted(map(int, values("a", **keys))) == list(range(16))
    assert sorted(values("b", ["b"], **keys)) == list(range(1, 17))
    assert values("a", **keys) == values("a", **keys) != values("a", **keys, seed=1)


def test_more_sobol_samples_keep_the_earlier_ones():
    keys = {"sampling": "sobol", "random": {"a": Range(0, 1)}}
    with pytest.warns(throng.ThrongWarning, match="such as 16, not 12"):
        assert values("a", **keys, samples=12)[:8] == values("a", **keys, samples=8)


def test_ranges_give_round_numbers():
    assert values("a", grid={"a": Range(-0.1, 0.3, 5)}) == [-0.1, 0, 0.1, 0.2, 0.3]
    assert values("a", grid={"a": Range(0.01, 100, 5, log=True)}) == [0.01, 0.1, 1, 10, 100]
    assert values("a", ["a"], grid={"a": Range(1, 3, 9)}) == [1, 2, 3]


def test_random_values_are_even():
    def quartiles(axis):
        return np.quantile(values("a", samples=2000, random={"a": axis}), [0.25, 0.5, 0.75])

    assert quartiles(Range(2, 6)) == pytest.approx([3, 4, 5], abs=0.2)
    assert np.log10(quartiles(Range(1, 1e4, log=True))) == pytest.approx([1, 2, 3], abs=0.2)
    for axis in (Range(1, 3), [1, 2, 3]):
        drawn = values("a", ["a"], samples=3000, random={"a": axis})
        assert [drawn.count(it) for it in (1, 2, 3)] == pytest.approx([1000] * 3, abs=100)
