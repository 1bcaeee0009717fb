"""The models on docs/from-netlogo-and-mesa.md."""

import re
import sys
from pathlib import Path

import pytest
from support import ROOT, code_blocks, run

import throng

PAGE = "from-netlogo-and-mesa.md"


@pytest.fixture(autouse=True)
def _write_the_models(_work_in_an_empty_folder):
    page = (ROOT / "docs" / PAGE).read_text()
    for path, text in re.findall(r"(?ms)^```\w+ write=(\S+)\n(.*?)^```", page):
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(text)


def test_the_town_settles_unless_its_agents_ask_too_much():
    printed = run(sys.executable, "-c", *code_blocks(PAGE, "python")).stdout
    happy = {int(needs): float(it) for needs, it in re.findall(r"(?m)^(\d+) +([\d.]+)$", printed)}
    assert min(happy[6], happy[8]) > 0.99 > happy[12]


def test_each_fed_wolf_costs_one_sheep_and_losers_try_again():
    fed = []
    with throng.local() as client:
        for tries in (1, 3):
            hunt = client.create("./hunt", tries=tries, seed=1)
            hunt.step(1)
            fed.append(hunt.read_agents("wolves")["fed"].sum())
            assert len(hunt.read_agents("sheep")) == 2000 - fed[-1]
    assert fed[1] > fed[0] + 100


def test_many_turns_give_the_sequential_result():
    *top, parameter = code_blocks(PAGE, "toml")[0].splitlines(keepends=True)
    manifest, rules = Path("town/model.toml"), Path("town/rules.glsl")
    manifest.write_text("".join([*top, manifest.read_text(), parameter]))
    rules.write_text(rules.read_text() + code_blocks(PAGE, "glsl")[0])
    with throng.local() as client:
        towns = client.experiment("./town", needs=12, boundary="reflect", steps=1, replicates=8)
        happy = towns.run_array({"turns": [16]})["happy"]
    # That is the mean of benchmarks/ensembles/mesa_models.py. All at once, it would be 0.27.
    assert happy.mean() == pytest.approx(0.451, abs=0.03)
