"""The main job from a laptop, and what it says when there is no server."""

import shutil
import sys
from pathlib import Path

import pytest
from grpc_stand_in import grpc_server
from support import ROOT, SWEEP, read_csv, run

import throng
from throng import private_server


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_local_without_a_server_says_how_to_reach_one(system, monkeypatch):
    monkeypatch.delenv("THRONG_SERVER_PROGRAM")
    monkeypatch.setattr(private_server, "find_program", lambda *_: None)
    monkeypatch.setattr(sys, "platform", system)
    cause = "is not installed" if system == "linux" else "runs only on Linux"
    with pytest.raises(throng.UnavailableError, match=rf'{cause}.*connect\("ssh://USER@HOST"\)'):
        throng.local()


@pytest.mark.grpc
def test_another_service_is_not_a_throng_server():
    with (
        grpc_server() as address,
        pytest.raises(throng.UnavailableError, match=f"^{address} is not a Throng server$"),
    ):
        throng.connect(address)


@pytest.mark.grpc
def test_a_run_from_files_can_be_repeated_from_what_it_saves(client):
    shutil.copytree(ROOT / "shaders/models/vicsek", "möwe/mine")
    Path("möwe/birds.csv").write_bytes(b"x,y\r\n1,2\r\n3,4\r\n")
    flock = client.create(Path("möwe/mine"), inputs={"agents": Path("möwe/birds.csv")})
    assert flock.read_agents()["x"].tolist() == [1, 3]
    assert flock.save_video("a.webp", 2, size=(32, 32)).frames == 3
    flock.save("a.throng")
    flock.save_picture("a.png", (32, 32))
    flock.save_scene("a.toml", history=True)
    assert '"möwe/birds.csv"' in Path("a.toml").read_text(encoding="utf-8")
    assert client.create("a.throng").hash() == flock.hash()
    for name in ("a.png", "a.toml"):
        assert client.create(name).run_to_end().hash == flock.hash()


@pytest.mark.grpc
def test_the_sweep_command_with_a_name_that_its_output_cannot_spell(address, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    Path("鳥.toml").write_text('model = "vicsek"\nsteps = 2\nreplicates = 2\nplot = []\n')
    run(*SWEEP, "鳥.toml", "--server", address)
    assert [row["replicate"] for row in read_csv("鳥-sweep.csv")] == ["0", "1"]
