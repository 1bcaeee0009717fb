"""People publish what Throng writes, so it names neither them nor their folders."""

import os
import struct
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from programs import THRONG, Program, running_server

USER = "alice-liddell"
# Latin-1, which is not UTF-8.
ODD = os.fsdecode(b"caf\xe9")


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        yield running


def contents(path):
    """The bytes of a file, with any text in it unpacked."""
    data = Path(path).read_bytes()
    if data.startswith(b"\x89THRONG"):
        (header_length,) = struct.unpack_from("<I", data, 12)
        unpacked = subprocess.run(
            ["zstd", "-d"], input=data[24:-8], capture_output=True, check=True
        )
        return unpacked.stdout[:header_length]
    if data.startswith(b"\x89PNG"):
        with Image.open(path) as picture:
            return picture.text["throng:scene"].encode()
    return data


def make_study(throng, folder):
    """Returns the options that start a model from that folder, with agents from a file."""
    folder.mkdir(parents=True)
    throng("new", folder / "flock", "--json")
    (folder / f"{ODD}.csv").write_text("x,y\n1,2\n3,4\n")
    return folder / "flock", "--agents-in", folder / f"{ODD}.csv"


@pytest.mark.parametrize("place", [f"{USER}/study", f"{USER}/out", "elsewhere"])
def test_a_file_names_no_user_and_no_root_and_still_finds_its_inputs(server, throng, place):
    home = Path(USER).resolve()
    mine = Program(THRONG, THRONG_SERVER=server.address, HOME=home)
    mine("create", *make_study(mine, home / "study"), "--name=demo")
    expected = mine.json("step", "demo", 3)["hash"]
    folder = Path(place).resolve()
    folder.mkdir(exist_ok=True)
    for command, name in [
        ("save", "checkpoint.throng"),
        ("record", "recording.throng"),
        ("record", "scene.toml"),
        ("image", "picture.png"),
    ]:
        mine(command, "demo", folder / name)
        text = contents(folder / name)
        assert b"flock" in text
        assert USER.encode() not in text
        assert os.fsencode(Path.cwd().name) not in text
        assert (
            mine.json("run", folder / name, "--steps", 0 if command == "save" else 3)["hash"]
            == expected
        )


def scene_with_agents_from(server, folder, user):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "a.csv").write_text("x,y\n1,2\n3,4\n")
    throng = Program(THRONG, THRONG_SERVER=server.address, HOME=Path("home", user).resolve())
    return throng.json(
        "run", "vicsek", "--agents-in", folder / "a.csv", "--steps=1", "--save=s.toml"
    )


def test_a_colleague_gets_the_same_file_from_a_projects_folder_of_the_users_name(server):
    Path("bob").mkdir()
    Path("bob/a.csv").write_text("x,y\n5,6\n")
    mine = scene_with_agents_from(server, Path(USER), USER)
    bobs = Program(THRONG, THRONG_SERVER=server.address, HOME=Path("home/bob").resolve())
    assert bobs.json("run", "s.toml")["hash"] == mine["hash"]


@pytest.mark.parametrize("parent", ["scratch", "Users"])
def test_the_users_other_folders_are_not_named_either(server, parent):
    folder = Path(parent, USER)
    folder.mkdir(parents=True)
    if parent == "scratch":
        if os.geteuid() != 0:
            pytest.skip("it takes root")
        os.chown(folder, 1, 1)
    scene_with_agents_from(server, folder, USER)
    assert f'"{parent}/$USER/a.csv"' in Path("s.toml").read_text()


def test_a_scene_from_a_checkpoint_that_has_moved_with_its_inputs_finds_them(throng):
    throng("run", *make_study(throng, Path(ODD)), "--steps=1", "--save", f"{ODD}/a.throng")
    Path(ODD).rename("moved")
    expected = throng.json("run", "moved/a.throng", "--steps=1", "--save=b.toml")["hash"]
    assert throng.json("run", "b.toml")["hash"] == expected


def test_the_data_directory_names_no_folder():
    with running_server("--allow-model-upload", "--data-dir", "data") as server:
        home = Path(USER).resolve()
        mine = Program(THRONG, THRONG_SERVER=server.address, HOME=home)
        mine("create", *make_study(mine, home / "study"), "--name=demo")
    (saved,) = Path("data").glob("**/*.throng")
    assert b"flock" in contents(saved)
    assert USER.encode() not in contents(saved)
    assert os.fsencode(Path.cwd().name) not in contents(saved)
