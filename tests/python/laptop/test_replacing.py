"""A file is replaced whole or not at all."""

import sys
from pathlib import Path

import numpy as np
import pytest

import throng
from throng import files
from throng.film import FilmOptions
from throng.sweeps.tables import write_table
from throng.video import write_video

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this rule")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def film(name, count):
    frames = (throng.Picture(b"throng:step %d" % count, 1, 1, step) for step in range(count))
    return write_video(Path(name), FilmOptions(), count, lambda _: frames)


@pytest.fixture
def old():
    Path("möwe 鳥.csv").write_bytes(b"old")
    return Path("möwe 鳥.csv")


def test_the_new_file_has_exactly_its_bytes(old):
    files.write_file(old, [b"a\n", b"\r\n\x1a"])
    assert contents() == {old.name: b"a\n\r\n\x1a"}


def test_a_failure_midway_leaves_the_old_file(old):
    def pieces():
        yield b"new"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        files.write_file(old, pieces())
    assert contents() == {old.name: b"old"}


def test_a_file_that_is_open_for_a_moment_is_replaced(old, monkeypatch):
    with old.open("rb") as reader:
        monkeypatch.setattr(files.time, "sleep", lambda _: reader.close())
        files.write_file(old, [b"new"])
    assert contents() == {old.name: b"new"}


@on_windows
def test_a_film_that_a_player_holds_open_stays_and_the_new_one_is_kept(monkeypatch):
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    still = throng.Picture(b"RIFF\0\0\0\0WEBPVP8L\2\0\0\0ab", 1, 1, 0)
    Path("a.webp").write_bytes(b"old")
    with Path("a.webp").open("rb"), pytest.raises(PermissionError, match="another") as refusal:
        write_video(Path("a.webp"), FilmOptions(), 1, lambda _: iter([still]))
    assert (refusal.value.filename, refusal.value.partial.frames) == ("a.webp", 1)
    assert (sorted(contents()), contents()["a.webp"]) == (["a.partial.webp", "a.webp"], b"old")


@on_windows
@pytest.mark.parametrize("name", ["run 12:30.csv", "why?.csv", "NUL"])
def test_a_name_that_windows_forbids_is_refused_before_the_run(name):
    with pytest.raises(OSError, match=r"Windows allows|Not a regular file"):
        files.check_writable(Path(name))


def test_a_folder_is_neither_read_nor_replaced():
    Path("a.csv").mkdir()
    for use in (files.open_regular, files.check_writable):
        with pytest.raises(IsADirectoryError):
            use(Path("a.csv"))


def test_a_shorter_film_leaves_no_frame_that_its_name_reaches():
    film("Frame%d.png", 3)
    film("frame%d.png", 1)
    assert Path("frame0.png").read_bytes() == b"throng:step 1"
    assert not Path("frame1.png").exists()


def test_a_table_is_the_same_on_every_system():
    rows = [{"run": 0, "name": "möwe"}, {"run": 1, "name": "鳥"}]
    write_table("a.csv", rows)
    assert Path("a.csv").read_bytes() == "run,name\n0,möwe\n1,鳥\n".encode()
    write_table("a.npz", rows)
    with np.load("a.npz") as table:
        assert table["run"].dtype == "<i8"
