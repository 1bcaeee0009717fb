"""A run that is cut off keeps what it has made, and one failed output takes no other along."""

import os
import signal
from pathlib import Path

import pytest
from PIL import Image
from programs import (
    ENDLESS,
    SMALL,
    THRONG,
    Program,
    assert_mentions,
    file_size_limit,
    finish,
    has_draft,
    names_in,
    only_line,
    pixels,
    read_csv,
    wait_until,
)


def interrupt(throng, *options, end=signal.SIGINT, when=None):
    """Signals the whole group, as a terminal does. By default it waits for a few steps."""

    def has_stepped():
        return any(each["step"] > 3 for each in throng.json("list"))

    with throng.background("run", *SMALL, *ENDLESS, *options, start_new_session=True) as run:
        wait_until(when or has_stepped)
        os.killpg(run.pid, end)
        return only_line(finish(run), status=1)


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_partial_files_are_those_of_a_shorter_run_and_spare_finished_ones(throng, end):
    finished = ["a.csv", "c.throng", "s.csv"]
    for name in finished:
        Path(name).write_text("earlier")
    outputs = ("--agents-out=a.csv", "--save=c.throng", "--stats-out=s.csv")
    message = interrupt(throng, *outputs, end=end)
    assert throng.json("list") == []
    assert [Path(name).read_text() for name in finished] == ["earlier"] * 3
    partial = ["a.partial.csv", "c.partial.throng", "s.partial.csv"]
    assert names_in() == sorted(finished + partial)

    saved = throng.json("run", "c.partial.throng", "--steps=0")
    assert_mentions(message, f"interrupted at step {saved['step']};", *partial)
    assert throng.json("run", *SMALL, "--steps", saved["step"], *outputs)["hash"] == saved["hash"]
    for name in "as":
        assert Path(f"{name}.partial.csv").read_text() == Path(f"{name}.csv").read_text()


def test_a_private_server_outlasts_ctrl_c_to_give_its_checkpoint():
    throng = Program(THRONG)
    interrupt(throng, "--trajectory-out=t.csv", "--save=a.throng", when=has_draft)
    assert names_in() == ["a.partial.throng", "t.partial.csv"]


def assert_whole_steps(trajectory):
    steps = [int(row["step"]) for row in read_csv(trajectory)]
    assert steps == [step for step in range(steps[-1] + 1) for _ in range(1000)]


def count_frames(path):
    """Decodes them all."""
    if path.endswith(".mp4"):
        options = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0"
        return int(Program("ffprobe")(*options.split(), path))
    with Image.open(path) as film:
        for index in range(film.n_frames):
            film.seek(index)
            film.load()
        return film.n_frames


@pytest.mark.parametrize("kind", ["webp", "mp4"])
def test_a_partial_video_plays(throng, kind):
    Path(f"a.{kind}").write_text("earlier")
    interrupt(throng, f"--video=a.{kind}", "--size=64x48", "--trajectory-out=t.csv")
    assert Path(f"a.{kind}").read_text() == "earlier"
    assert count_frames(f"a.partial.{kind}") >= 4
    assert_whole_steps("t.partial.csv")


def test_outputs_that_fill_the_disk_keep_their_whole_part_and_the_others_finish(throng):
    outputs = ("--trajectory-out=t.csv", "--video=a.webp", "--size=256x192", "--stats-out=s.csv")
    result = throng.attempt("run", *SMALL, "--steps=60", *outputs, **file_size_limit(100_000))
    assert_mentions(only_line(result, status=1), "cannot write t.csv", "cannot write a.webp")
    assert names_in() == ["a.partial.webp", "s.csv", "t.partial.csv"]
    assert len(read_csv("s.csv")) == 61
    assert_whole_steps("t.partial.csv")
    assert count_frames("a.partial.webp") > 1


def test_a_pipe_that_closes_takes_no_file_along(throng):
    options = ("--steps=9", "--trajectory-out=-", "--save=a.throng")
    reader, writer = os.pipe()
    os.close(reader)
    result = throng.attempt("run", *SMALL, *options, stdout=writer)
    os.close(writer)
    assert (result.returncode, names_in()) == (1, ["a.throng"])
    assert throng.json("run", "a.throng", "--steps=0")["step"] == 9


def test_a_shorter_sequence_replaces_the_whole_of_a_longer_one(throng):
    throng("run", *SMALL, "--steps=3", "--video=%d.png", "--size=8x8")
    Path("0.partial.png").touch()
    Path("cover.png").touch()
    throng("run", *SMALL, "--steps=1", "--video=%d.png", "--size=9x9")
    assert names_in() == ["0.png", "1.png", "cover.png"]
    assert [pixels(f"{number}.png")[0] for number in range(2)] == [(9, 9)] * 2


def test_a_stray_picture_that_fits_the_pattern_is_neither_deleted_nor_filmed(throng):
    Path("2024.png").touch()
    assert "2024.png" in throng.refusal("run", *SMALL, *ENDLESS, "--video=%d.png")
    assert names_in() == ["2024.png"]


@pytest.mark.parametrize("earlier", [[], ["0.png", "1.png"]])
def test_an_interrupted_sequence_is_partial_and_spares_a_finished_one(throng, earlier):
    for name in earlier:
        Path(name).write_text("earlier")
    Path("9999999.partial.png").touch()
    assert "kept %d.partial.png" in interrupt(throng, "--video=%d.png", "--size=8x8")
    frames = [f"{number}.partial.png" for number in range(len(names_in()) - len(earlier))]
    assert names_in() == sorted(earlier + frames)
    assert {pixels(name)[0] for name in frames} == {(8, 8)}
    assert all(Path(name).read_text() == "earlier" for name in earlier)
