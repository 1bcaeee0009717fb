"""Scenes, keyframes, model folders, checkpoints and recordings."""

import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ROOT, SLIME, run

import throng


@pytest.fixture
def scene():
    Path("scenes/data").mkdir(parents=True)
    Path("scenes/data/birds.csv").write_text("x,y,heading\n1,2,0\n3,4,0\n")
    Path("scenes/a.toml").write_text(
        'model = "vicsek"\nseed = 5\nsteps = 6\n[params]\nnoise = 1\n'
        '[inputs]\nagents = "data/birds.csv"\n'
    )
    return Path("scenes/a.toml")


def test_a_scene_finds_its_inputs_beside_it(client, scene):
    flock = client.create(scene)
    assert flock.read_agents().tolist() == [(0, 1, 2, 0), (1, 3, 4, 0)]
    end = flock.run_to_end()
    assert (end.seed, end.step, end.steps_left, end.params["noise"]) == (5, 6, 0, 1)


def test_a_scene_warns_of_agents_that_came_from_no_file(client):
    flock = client.create("vicsek", inputs={"agents": {"x": [1.0, 3.0], "y": [2.0, 4.0]}})
    flock.save_scene("a.toml")
    with pytest.warns(Warning, match="the input 'agents' came from no file"):
        client.create("a.toml")


def test_arguments_are_laid_over_a_scene(client):
    Path("a.toml").write_text(
        'model = "physarum"\nseed = 5\n[params]\n"speed.0" = 3\ndecay = 0.5\n'
    )
    slime = client.create("a.toml", SLIME, seed=0, speed=2, start_step=7)
    assert (slime.params.speed, slime.params.decay) == ([2, 2, 2], 0.5)
    assert (slime.status().seed, slime.status().step) == (0, 7)
    with pytest.raises(throng.InvalidInputError, match=r"^decay must be"):
        client.create("a.toml", decay=-1)


def test_a_misspelt_key_has_its_line(client):
    Path("a.toml").write_text('model = "vicsek"\n[params]\nnosie = 1\n')
    with pytest.raises(throng.InvalidInputError, match=r"^a\.toml:3: .*did you mean 'noise'"):
        client.create("a.toml")


def test_a_refused_input_leaves_no_simulation(client, scene):
    Path("scenes/data/birds.csv").write_text("x,y\n1,oops\n")
    with pytest.raises(throng.InvalidInputError, match=r"birds\.csv.*oops"):
        client.create(scene, name="kept")
    with pytest.raises(FileNotFoundError, match=r"gone\.csv"):
        client.create("vicsek", name="kept", inputs={"agents": "gone.csv"})
    with pytest.raises(OSError, match="Not a regular file"):
        client.create("vicsek", name="kept", inputs={"agents": "/dev/zero"})
    assert client.simulations() == {}


def test_ignored_parts_of_an_input_are_warned_of(flock):
    Path("a.csv").write_text("x,y,plumage\n1,2,3\n")
    with pytest.warns(throng.ThrongWarning, match="plumage") as caught:
        flock.write_input("agents", "a.csv")
    assert (caught[0].filename, flock.params.agents) == (__file__, 1)


@pytest.mark.parametrize("path", ["out/again.toml", "out/again.png"])
def test_a_saved_scene_or_picture_leads_to_the_same_state(client, scene, path):
    flock = client.create(scene)
    flock.step(2)
    flock.params.noise = 3
    flock.step(2)
    Path("out").mkdir()
    flock.save_scene("out/again.toml", history=True)
    flock.save_picture("out/again.png", (32, 32))
    assert '"../scenes/data/birds.csv"' in Path("out/again.toml").read_text()
    assert client.create(path).run_to_end().hash == flock.hash()


def test_a_scene_that_lacks_its_agents_warns(client, flock):
    flock.write_agents({"x": [1]})
    flock.save_picture("a.png", (32, 32))
    with pytest.warns(throng.ThrongWarning, match=r"a\.png cannot give the state"):
        client.create("a.png")


def test_keyframes(client):
    keyframes = [
        throng.Keyframe(10, {"noise": 4}, throng.Camera(zoom=4)),
        throng.Keyframe(20, {"noise": 1}, ease="jump"),
    ]
    flock = client.create("vicsek", noise=2, camera=throng.Camera(zoom=1), keyframes=keyframes)
    flock.step(5)
    assert (flock.params.noise, flock.status().camera.zoom) == pytest.approx((3, 2))
    assert [flock.params.noise for _ in flock.iter_stats(15, 5)] == pytest.approx([3, 4, 4, 1])
    with pytest.raises(throng.InvalidInputError, match="did you mean 'smooth'"):
        client.create("vicsek", keyframes=[throng.Keyframe(1, ease="smoth")])


@pytest.fixture(scope="module")
def private():
    with throng.local() as client:
        yield client


def test_editing_a_running_model(private):
    Path("mine").mkdir()
    for name, text in private.model_files("vicsek").items():
        Path("mine", name).write_text(text.replace('"Vicsek"', '"Mine"'))
    assert private.check_model("mine").title == "Mine"
    flock = private.create("vicsek", agents=20)
    flock.step(3)
    before = flock.hash()
    assert (flock.reload("mine"), flock.hash(), flock.model.title) == (3, before, "Mine")
    Path("mine/rules.glsl").write_text("oops oops;")
    with pytest.raises(throng.InvalidInputError, match=r"rules\.glsl:1"):
        flock.reload("mine")
    assert flock.step() == 4


def test_a_models_folder(private):
    shutil.copytree(ROOT / "shaders/models/vicsek", "mine")
    manifest = Path("mine/model.toml")
    manifest.write_text(manifest.read_text().replace("default = 400", "default = 17"))
    Path("scenes").mkdir()
    Path("scenes/a.toml").write_text('model = "../mine"\n')
    theirs = private.create("vicsek", agents=17)
    theirs.step(3)
    for source in ("mine", "./mine/", Path("mine"), manifest, "scenes/a.toml"):
        mine = private.create(source)
        mine.step(3)
        assert (mine.model.name, mine.hash()) == ("mine", theirs.hash())
    with pytest.raises(throng.InvalidInputError, match=r"holds no model\.toml"):
        private.create("./scenes")


def test_a_checkpoint_continues_on_another_server(slime):
    slime.step(7)
    slime.save("a.throng")
    slime.params.decay = 0.2
    slime.step(9)
    with throng.local() as other:
        again = other.create("a.throng", decay=0.2)
        assert (again.step(9), again.hash()) == (16, slime.hash())


def test_a_recording_replays(client, slime):
    slime.step(3)
    slime.use_tool("attract", 10, 10, steps=4)
    slime.step(5)
    slime.params.speed = 2
    slime.step(5)
    slime.save_recording("a.throng")
    replay = client.create("a.throng")
    assert replay.status().step == 0
    end = replay.run_to_end()
    assert (end.step, end.hash) == (13, slime.hash())
    assert end.replay.hashes_matched > 0

    altered = client.create("a.throng", decay=0.5)
    with pytest.warns(throng.ThrongWarning, match="had diverged by step"):
        altered.run_to_end()


def test_a_replay_from_before_a_correction_does_not_blame_the_device(client):
    def warning(version):
        Path("a.toml").write_text(
            f'model = "vicsek"\nsteps = 2\nrecorded_on = "an abacus"\n{version}\n'
            '[[commands]]\nstep = 1\nhash = "0123456789abcdef"\n'
        )
        with pytest.warns(throng.ThrongWarning, match="had diverged by step 1") as caught:
            client.create("a.toml").run_to_end()
        return str(caught[0].message)

    assert warning("").endswith("1: Throng's results have been corrected since it was recorded")
    assert "an abacus" in warning(f"results_version = {client.info().results_version}")


def test_stats_of_a_recording_with_a_reset(client, flock):
    flock.step(3)
    flock.reset(seed=1)
    flock.step(3)
    flock.save_recording("a.throng")
    *_, last = client.create("a.throng").iter_stats(every=5)
    assert last == {"step": 3, **flock.stats()}
    with pytest.raises(throng.AbortedError, match="use iter_stats"):
        client.create("a.throng").stats_array(every=5)


def test_bad_checkpoints(client, flock):
    flock.save("a.throng")
    with pytest.raises(throng.InvalidInputError, match="fixes its own scene"):
        client.create("a.throng", seed=1)
    with pytest.raises(throng.InvalidInputError, match="noise must be"):
        client.create("a.throng", name="kept", noise=-1)
    for length in (0, 100):
        Path("cut.throng").write_bytes(Path("a.throng").read_bytes()[:length])
        with pytest.raises(throng.InvalidInputError, match=r"cut\.throng"):
            client.create("cut.throng")
    assert list(client.simulations()) == [flock.name]


def test_a_save_that_runs_out_of_room_leaves_the_earlier_file(client, slime):
    Path("a.throng").write_text("earlier")
    code = (
        "import resource, sys, throng\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
        "throng.connect(sys.argv[1]).attach(sys.argv[2]).save('a.throng')"
    )
    result = run(sys.executable, "-c", code, client.address, slime.name, status=1)
    assert "File too large: 'a.throng'" in result.stderr
    assert [(it.name, it.read_text()) for it in Path().iterdir()] == [("a.throng", "earlier")]


def test_saving_keeps_a_link_and_permissions(flock):
    Path("real.toml").touch(0o600)
    Path("link.toml").symlink_to("real.toml")
    flock.save_scene("link.toml")
    assert Path("link.toml").is_symlink()
    assert "vicsek" in Path("real.toml").read_text()
    assert Path("real.toml").stat().st_mode & 0o777 == 0o600


def test_the_network_between_points_of_food(client):
    food = [[10, 10], [40, 10]]
    slime = client.create("network", width=64, height=48, inputs={"food": food})
    network = slime.network()
    assert network.measures.food == 2
    assert network.measures.tree_length == pytest.approx(30, abs=1.5)
    for name, root in (("a.svg", "svg"), ("a.graphml", "graphml")):
        slime.save_network(name)
        assert ElementTree.parse(name).getroot().tag.endswith(root)
