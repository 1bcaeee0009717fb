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


def contents(path):
    """The bytes of a file, with any text in it unpacked."""
    data = Path(path).read_bytes()
    if data.startswith(b"\x89THRONG"):
        (header_length,) = struct.unpack_from("<I", data, 12)
        unpacked = subprocess.run(["zstd", "-d"], input=data[24:-8], capture_output=True, check=True)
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
        assert mine.json("run", folder / name, "--steps", 0 if command == "save" else 3)["hash"] == expected


def test_a_scene_from_a_checkpoint_that_has_moved_with_its_inputs_finds_them(throng):
    throng("run", *make_study(throng, Path(ODD)), "--steps=1", "--save", f"{ODD}/a.throng")
    Path(ODD).rename("moved")
    expected = throng.json("run", "moved/a.throng", "--steps=1", "--save=b.toml")["hash"]
    assert throng.json("run", "b.toml")["hash"] == expected


def test_the_data_directory_names_no_folder():
    with running_server("--data-dir", "data") as server:
        study = make_study(server.throng, Path(USER, "study").resolve())
        server.throng("create", *study, "--name=demo")
    (saved,) = Path("data").glob("**/*.throng")
    assert b"flock" in contents(saved)
    assert USER.encode() not in contents(saved)
