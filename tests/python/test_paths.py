"""Files that people publish give away no folder, and still find their inputs."""

import ctypes
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image
from support import ROOT

import throng

USER = "ada-lovelace"


@pytest.fixture(scope="module")
def private():
    with throng.local() as client:
        yield client


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A model, its agents and a scene, in the user's home. Every path is given whole."""
    folder = tmp_path / USER / "project"
    monkeypatch.setenv("HOME", str(folder.parent))
    shutil.copytree(ROOT / "shaders/models/vicsek", folder / "mine")
    (folder / "birds.csv").write_text("x,y,heading\n1,2,0\n3,4,1\n")
    (folder / "a.toml").write_text(
        f'model = "{folder}/mine"\n[params]\nspeed = 0.1\n[inputs]\nagents = "{folder}/birds.csv"\n'
        "[[keyframes]]\nstep = 9\nparams = { noise = 1 }\n"
    )
    return folder


def contents(path):
    if path.suffix == ".png":
        return str(Image.open(path).text).encode()
    return unpacked(path.read_bytes()) if path.suffix == ".throng" else path.read_bytes()


def unpacked(checkpoint):
    zstd, size = ctypes.CDLL("libzstd.so.1"), ctypes.c_size_t
    frame = checkpoint[checkpoint.index(b"\x28\xb5\x2f\xfd") :]
    length = zstd.ZSTD_findFrameCompressedSize(frame, size(len(frame)))
    room = ctypes.create_string_buffer(1 << 20)
    zstd.ZSTD_decompress(room, size(len(room)), frame, size(length))
    assert b"rules.glsl" in room.raw
    return room.raw


@pytest.mark.parametrize("out", [f"{USER}/project/out", "shared"])
def test_no_file_holds_an_absolute_path_or_the_users_name(private, project, tmp_path, out):
    out = tmp_path / out
    out.mkdir()
    flock = private.create(project / "a.toml")
    flock.step(3)
    flock.save(out / "a.throng")
    flock.save_recording(out / "b.throng")
    flock.save_scene(out / "c.toml", history=True)
    flock.save_picture(out / "d.png", (32, 32))
    flock.save_video(out / "e%d.png", 0, size=(32, 32))
    private.create(out / "a.throng").save_scene(out / "f.toml", history=True)
    plan = f'scene = "{project}/a.toml"\nsteps = 1\n[params]\nradius = 2\n[grid]\nspeed = [0, 1]'
    (project / "p.toml").write_text(f'output = "{out}/g.csv"\n{plan}')
    throng.sweep(project / "p.toml", private)

    assert len(list(out.iterdir())) == 10
    for path in out.iterdir():
        found = [it for it in (USER, tmp_path.name) if it.encode() in contents(path)]
        assert not found, path.name
    for name in ("b.throng", "c.toml", "d.png", "e0.png", "f.toml"):
        assert private.create(out / name).run_to_end().hash == flock.hash(), name


@pytest.mark.parametrize(("parent", "written"), [("team", USER), ("Users", "$USER")])
def test_only_the_users_own_folders_lose_their_name(private, project, parent, written):
    folder = Path(parent, USER)
    folder.mkdir(parents=True)
    birds = shutil.copy(project / "birds.csv", folder)
    private.create("vicsek", inputs={"agents": birds}).save_scene("a.toml", history=True)
    assert f'"{parent}/{written}/birds.csv"' in Path("a.toml").read_text()


def test_a_name_that_is_not_utf8_survives_in_a_scene(private, project):
    odd = Path(os.fsdecode(b"caf\xe9"))
    project.rename(odd)
    birds = (odd / "birds.csv").rename(odd / os.fsdecode(b"m\xf6wen.csv"))
    flock = private.create(odd / "mine", inputs={"agents": birds})
    flock.save_scene("a.toml", history=True)
    flock.save_picture("a.png", (32, 32))
    for name in ("a.toml", "a.png"):
        assert private.create(name).hash() == flock.hash()
