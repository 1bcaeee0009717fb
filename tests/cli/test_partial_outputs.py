"""A run that is cut off keeps what it has made, and one failed output takes no other along."""

import json
import os
import signal
from pathlib import Path

import psutil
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
    interrupt(throng, "--trajectory-out=t.csv", "--save=a.throng", when=lambda: has_draft(200_000))
    assert names_in() == ["a.partial.throng", "t.partial.csv"]


def assert_whole_steps(trajectory):
    steps = [int(row["step"]) for row in read_csv(trajectory)]
    assert steps == [step for step in range(steps[-1] + 1) for _ in range(1000)]


def count_frames(path):
    """Decodes them all."""
    if path.endswith((".mp4", ".webm", ".mov")):
        options = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0"
        return int(Program("ffprobe")(*options.split(), path))
    with Image.open(path) as film:
        for index in range(film.n_frames):
            film.seek(index)
            film.load()
        return film.n_frames


@pytest.mark.parametrize("kind", ["webp", "gif", "webm", "mov", "mp4"])
def test_a_partial_video_plays(throng, kind):
    Path(f"a.{kind}").write_text("earlier")
    interrupt(throng, f"--video=a.{kind}", "--size=64x48", "--trajectory-out=t.csv")
    assert Path(f"a.{kind}").read_text() == "earlier"
    assert count_frames(f"a.partial.{kind}") >= 4
    assert_whole_steps("t.partial.csv")


@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_every_process_of_a_job_loses_nothing(end):
    outputs = ("--trajectory-out=t.csv", "--save=a.throng", "--video=a.mp4", "--size=64x48")
    with Program(THRONG).background("run", *SMALL, *ENDLESS, *outputs) as run:
        wait_until(lambda: has_draft(2_000_000))
        server, ffmpeg = psutil.Process(run.pid).children()
        for process in (server, ffmpeg, run):
            process.send_signal(end)
        assert "interrupted at step" in only_line(finish(run), status=1)
    assert names_in() == ["a.partial.mp4", "a.partial.throng", "t.partial.csv"]
    assert count_frames("a.partial.mp4") >= 4


def test_a_state_that_cannot_be_written_stays_on_the_server(throng):
    options = ("run", *SMALL, "--steps=5")
    result = throng.attempt(*options, "--save=a.throng", **file_size_limit(1000))
    (left,) = throng.json("list")
    assert_mentions(only_line(result, status=1), "cannot write", f"throng save {left['name']} FILE")
    throng("save", left["name"], "b.throng")
    assert throng.json("run", "b.throng", "--steps=0")["hash"] == throng.json(*options)["hash"]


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


def test_the_report_of_interrupted_benchmarks_spares_a_finished_one(throng):
    Path("a.json").write_text("earlier")
    # The first is only checked, and the second is timed without end.
    options = ("boids/consensus", "vicsek/small", "--set=agents=20", "--steps=1000000000")
    with throng.background("bench", *options, "--out=a.json") as bench:
        wait_until(Path("a.partial.json").exists)
        bench.send_signal(signal.SIGINT)
        assert finish(bench).returncode == 1
    assert Path("a.json").read_text() == "earlier"
    assert len(json.loads(Path("a.partial.json").read_text())["benchmarks"]) == 1


def test_a_shorter_sequence_replaces_the_whole_of_a_longer_one(throng):
    throng("run", *SMALL, "--steps=3", "--video=%d.png", "--size=8x8")
    Path("cover.png").touch()
    throng("run", *SMALL, "--steps=1", "--video=%d.png", "--size=9x9")
    assert names_in() == ["0.png", "1.png", "cover.png"]
    assert [pixels(f"{number}.png")[0] for number in range(2)] == [(9, 9)] * 2


@pytest.mark.parametrize("finished_before", [False, True])
def test_a_finished_sequence_spares_the_partial_frames_before_it(throng, finished_before):
    if finished_before:
        throng("run", *SMALL, "--steps=3", "--video=%d.png", "--size=8x8")
    Path("0.partial.png").write_text("first part")
    throng("run", *SMALL, "--steps=1", "--video=%d.png", "--size=9x9")
    assert names_in() == ["0.partial.png", "0.png", "1.png"]
    assert Path("0.partial.png").read_text() == "first part"
    assert pixels("1.png")[0] == (9, 9)


@pytest.mark.parametrize("names", [["2024.png"], ["0.png", "1.png", "2.png"]])
def test_a_stray_picture_that_fits_the_pattern_is_neither_deleted_nor_filmed(throng, names):
    for name in names:
        Image.new("RGB", (8, 8)).save(name)
    assert names[0] in throng.refusal("run", *SMALL, "--steps=0", "--video=%d.png")
    assert names_in() == names


@pytest.mark.parametrize("earlier", [[], ["0.png", "1.png"]])
def test_an_interrupted_sequence_is_partial_and_spares_a_finished_one(throng, earlier):
    if earlier:
        throng("run", *SMALL, "--steps=1", "--video=%d.png", "--size=9x9")
    Path("9999999.partial.png").touch()
    assert "kept %d.partial.png" in interrupt(throng, "--video=%d.png", "--size=8x8")
    frames = [f"{number}.partial.png" for number in range(len(names_in()) - len(earlier))]
    assert names_in() == sorted(earlier + frames)
    assert {pixels(name)[0] for name in frames} == {(8, 8)}
    assert all(pixels(name)[0] == (9, 9) for name in earlier)
