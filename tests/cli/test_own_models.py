"""Users' own models: writing them, bringing them to a server, and what that server is safe from."""

import re
import shlex
import shutil
import signal
import threading
from pathlib import Path

import pytest
from programs import (
    PATIENCE_SECONDS,
    ROOT,
    SERVER,
    THRONG,
    Program,
    assert_mentions,
    finish,
    hanging_driver,
    pixels,
    read_csv,
    running_server,
    wait_until,
)

FEW = "--set=agents=40"


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        yield running


def write(path, text):
    """Replaces a file in one move, so that `throng dev` never sees it empty."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path("draft").write_bytes(text.encode())
    Path("draft").replace(path)


def follow(throng, language, action, path, text):
    """Does what one of the tutorial's blocks of code says."""
    old = Path(path).read_text() if path and Path(path).exists() else ""
    if action == "shows":
        assert old == text
    elif action == "replace":
        keys = "|".join(re.findall(r"(?m)^\w+", text))
        write(path, text + re.sub(rf"(?m)^({keys}) = .*\n", "", old))
    elif action:
        write(path, old + text if action == "append" else text)
    elif language == "sh":
        for words in map(shlex.split, text.splitlines()):
            # In place of a session that only Ctrl-C ends.
            throng(*(["check", "flock"] if "dev" in words else words[1:]))


def test_the_tutorial_leads_to_an_epidemic_with_births_and_deaths(throng):
    page = (ROOT / "docs/tutorial.md").read_text()
    for section in page.split("\n## "):
        for block in re.findall(r"(?ms)^```(\w+)(?: (\w+)=(\S+))?\n(.*?)^```", section):
            follow(throng, *block)
        if "```glsl" in section:
            throng("check", "flock", "--set=agents=500")
    rows = read_csv("epidemic.csv")
    assert float(rows[0]["sick"]) == 1 / 500
    assert max(float(row["sick"]) for row in rows) > 0.2
    born, died = (sum(int(row[stat]) for row in rows) for stat in ("births", "deaths"))
    assert min(born, died) > 0
    assert int(rows[-1]["population"]) == 4000 + born - died


def test_fields_and_one_function_are_enough():
    write(
        "My Dust/model.toml",
        'fields = { position.type = "vec3", velocity.type = "vec3", age.type = "uint" }\r\n',
    )
    write(
        "My Dust/rules.glsl",
        "\ufeff// Älter\r\nvoid step(inout Agent it) {\r\n  it.age += uint(step(0.0, 1.0));\r\n}",
    )
    throng = Program(THRONG)
    outputs = ("--agents-out=a.csv", "--image=a.png", "--size=64x64", "--save=a.throng")
    result = throng.json("run", "My Dust", "--steps=3", FEW, *outputs)
    assert result["stats"]["mean_age"] == 3
    assert result["stats"]["mean_speed"] == pytest.approx(1)
    agents = read_csv("a.csv")
    assert list(agents[0]) == ["id", "x", "y", "z", "vx", "vy", "vz", "age"]
    assert len({agent["z"] for agent in agents}) == 40
    assert max(pixels("a.png")[1]) > 128

    shutil.rmtree("My Dust")
    assert throng.json("run", "a.throng", "--steps=0")["hash"] == result["hash"]


def test_a_copy_of_a_built_in_model_runs_from_every_kind_of_source(throng):
    throng("new", "mine", "--from=vicsek")
    assert_mentions(throng.refusal("new", "mine"), "exists already")
    assert_mentions(throng.refusal("new", "other", "--from=viscek"), "did you mean 'vicsek'")
    assert not Path("other").exists()

    Path("mine/.#rules.glsl").symlink_to("an editor's lock")
    write("scenes/a.toml", 'model = "../mine"\n')
    expected = throng.json("run", "vicsek", "--steps=3")["hash"]
    for source in ("mine", "./mine/", "mine/model.toml", "scenes/a.toml"):
        result = throng.json("run", source, "--steps=3")
        assert (result["model"], result["hash"]) == ("mine", expected)
    assert throng.json("describe", "mine")["stats"] == throng.json("describe", "vicsek")["stats"]


def test_a_folder_hides_no_model_from_a_copy(throng):
    write("vicsek/model.toml", "\ufeff# Mine\r\n")
    throng("new", "theirs", "--from=vicsek")
    throng("new", "mine", "--from=./vicsek")
    built_in = ROOT / "shaders/models/vicsek/model.toml"
    assert Path("theirs/model.toml").read_bytes() == built_in.read_bytes()
    assert Path("mine/model.toml").read_bytes() == Path("vicsek/model.toml").read_bytes()


def test_files_include_each_other_but_cannot_replace_throngs(throng):
    write("mine/model.toml", 'fields.value.type = "uint"\n')
    write("mine/rules.glsl", '#include "parts/a.glsl"\nvoid move(inout Agent it) { it.value = A; }')
    write("mine/parts/a.glsl", '#include "b.glsl"\n#include "lib/random.glsl"\nconst uint A = B;')
    write("mine/parts/b.glsl", '#include "../prelude.glsl"\n#include "a.glsl"\nconst uint B = C;')
    write("mine/prelude.glsl", "const uint C = 7u;")
    assert throng.json("run", "mine", "--steps=1", FEW)["stats"]["mean_value"] == 7
    write("mine/lib/core.glsl", "")
    assert_mentions(throng.refusal("check", "mine"), "mine/lib/core.glsl", "library")


def test_dev_follows_each_save(throng):
    throng("new", "mine")
    rules = Path("mine/rules.glsl").read_text()
    write("mine/rules.glsl", rules.replace("steer = vec2(0);", "steer = vec2(0)"))
    with throng.background("dev", "mine", "--name=work", "--no-viewer", FEW) as dev:
        # Ends the wait for a line that never comes.
        timer = threading.Timer(PATIENCE_SECONDS, dev.kill)
        timer.daemon = True
        timer.start()
        assert dev.stdout.readline().startswith("mine/rules.glsl:3: a ';' is missing")
        assert "waiting" in dev.stdout.readline()
        write("mine/rules.glsl", rules)
        assert "running" in dev.stdout.readline()

        write("mine/rules.glsl", rules.replace("other.velocity", "other.velocty"))
        said = dev.stdout.readline()
        assert said.startswith("mine/rules.glsl:5: 'other' has no member 'velocty'; did you mean")
        assert "runs on" in dev.stdout.readline()
        step = throng.json("get", "work")["step"]
        wait_until(lambda: throng.json("get", "work")["step"] > step)

        write("mine/rules.glsl", rules.replace("params.speed", "vec2(1)[step_number]"))
        assert "with its state" in dev.stdout.readline()
        assert_mentions(dev.stdout.readline(), "mine/rules.glsl:9", "out of bounds")
        dev.send_signal(signal.SIGINT)
        assert finish(dev).returncode == 0
    assert throng.json("list") == []


def test_a_shared_server_runs_only_its_own_models(throng):
    throng("new", "library/mine")
    write("library/broken/model.toml", "titel = 1")
    expected = throng.json("run", "library/mine", "--steps=2", FEW, "--save=a.throng")["hash"]
    with running_server("--models=library") as shared:
        for command in (("check", "library/mine"), ("run", "a.throng", "--steps=0")):
            assert_mentions(shared.throng.failure(*command), "--allow-model-upload")
        assert shared.throng.json("run", "mine", "--steps=2", FEW)["hash"] == expected
        assert "broken" not in [model["name"] for model in shared.throng.json("models")]
        assert_mentions(shared.log(), "broken", "model.toml:1")


def test_a_servers_own_folders_are_read_like_those_of_a_client():
    for name in ("good", "wide", "lost"):
        write(f"library/{name}/model.toml", '\ufeff# Zähler\rfields.value.type = "uint"\r')
    rules = "// Zähler\rvoid move(inout Agent it) { it.value = 7u; }"
    write("library/good/rules.glsl", rules)
    write("library/good/.history/rules.glsl", "\0")
    Path("library/wide/rules.glsl").write_text(rules, "utf-16")
    Path("library/lost/rules.glsl").symlink_to("nowhere")
    with running_server("--models=library") as shared:
        assert shared.throng.json("run", "good", "--steps=1", FEW)["stats"]["mean_value"] == 7
        assert not {"wide", "lost"} & {model["name"] for model in shared.throng.json("models")}
        assert_mentions(shared.log(), "save it as UTF-8", "rules.glsl is not a regular file")


def test_a_watch_only_token_brings_no_model(throng):
    throng("new", "mine")
    write("tokens", f"{'a1' * 16}\n{'b2' * 16} view\n")
    with running_server("--allow-model-upload", "--token-file=tokens") as shared:
        watcher = Program(THRONG, THRONG_SERVER=shared.address, THRONG_TOKEN="b2" * 16)
        assert_mentions(watcher.failure("check", "mine"), "watch")


def test_a_compiler_that_loops_or_crashes_harms_nothing_else(throng):
    write("mine/model.toml", "")
    write("mine/rules.glsl", "// " + "x" * 2**20)
    assert_mentions(throng.refusal("check", "mine"), "limit", "1048576 bytes")
    write(
        "mine/rules.glsl",
        "void move(inout Agent a) { a.position.x = a.id" + "+a.id" * 200_000 + "; }",
    )
    assert_mentions(throng.refusal("check", "mine"), "mine/", "compil")
    throng("run", "vicsek", "--steps=1")

    doublings = "".join(f"#define A{i + 1} A{i} A{i}\n" for i in range(60))
    write("mine/rules.glsl", f"#define A0\n{doublings}A60\n")
    with running_server("--allow-model-upload", "--max-compile-seconds=3") as shared:
        shared.throng("create", "vicsek", "--name=bystander")
        with shared.throng.background("check", "mine") as check:
            assert shared.throng.json("step", "bystander", 5)["step"] == 5
            assert_mentions(finish(check).stderr, "limit of 3 s")


def test_a_simulation_that_hangs_the_device_is_not_resumed():
    options = ("--data-dir=data",)
    with running_server(*options) as first:
        first.throng("create", "vicsek", "--name=innocent")
        first.throng("create", "vicsek", "--name=guilty")

    with Program(SERVER, **hanging_driver("hang")).background(
        "--listen=127.0.0.1:0", "--stall-timeout=6", *options
    ) as second:
        address = second.stdout.readline().split()[-1]
        for name in ("innocent", "guilty"):
            Program(THRONG, THRONG_SERVER=address)("step", name, 1)
        Path("hang").touch()
        Program(THRONG, THRONG_SERVER=address)("play", "guilty")
        ended = finish(second)
    assert ended.returncode == 1
    assert_mentions(ended.stderr, "stuck on the simulation 'guilty'")

    with running_server(*options) as third:
        assert [simulation["name"] for simulation in third.throng.json("list")] == ["innocent"]
        assert_mentions(third.log(), "'guilty' hung the device", "guilty.throng.hung-1")


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_a_model_reads_the_same_with_any_line_ends(line_end):
    throng = Program(THRONG)
    throng("new", "ants")
    before = throng.json("run", "./ants", "--steps", 3)["hash"]
    for file in Path("ants").iterdir():
        comment = "#" if file.suffix == ".toml" else "//"
        file.write_text(f"{comment} Ants\n{file.read_text()}", newline=line_end)
    assert throng.json("run", "./ants", "--steps", 3)["hash"] == before
