"""`throng run`, and agents and stats in and out."""

import os
import pty
import re
import signal
import stat
from pathlib import Path

import pytest
from PIL import Image
from programs import ENDLESS, SMALL, SMALL_WORLD, assert_mentions, finish, read_csv


def test_a_run_equals_the_same_steps_by_hand_and_leaves_nothing(throng):
    result = throng.json("run", *SMALL, "--seed", 3, "--steps", 12, "--image=a.png", "--size=40x30")
    assert throng.json("list") == []
    assert list(Path().iterdir()) == [Path("a.png")]

    throng("create", *SMALL, "--seed", 3, "--name", "demo")
    by_hand = throng.json("step", "demo", 12)
    assert result | {"name": "demo"} == by_hand
    throng("image", "demo", "b.png", "--size=40x30")
    with Image.open("a.png") as ran, Image.open("b.png") as taken:
        assert ran.tobytes() == taken.tobytes()


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        (("--steps", 0), [0]),
        (("--steps", 2), [0, 1, 2]),
        (("--steps", 6, "--every", 3), [0, 3, 6]),
        (("--steps", 2, "--every", 5), [0, 2]),
        (("--steps", 7, "--every", 3, "--start-step", 100), [100, 103, 106, 107]),
    ],
)
def test_records_hold_the_first_step_every_kth_and_the_last(throng, options, steps):
    outputs = ("--stats-out=stats.csv", "--trajectory-out=path.csv", "--agents-out=end.csv")
    result = throng.json("run", *SMALL, *options, *outputs)

    stats = read_csv("stats.csv")
    assert [int(row.pop("step")) for row in stats] == steps
    assert {key: float(text) for key, text in stats[-1].items()} == result["stats"]
    path = read_csv("path.csv")
    assert list(path[0])[:2] == ["step", "id"]
    assert [(int(row.pop("step")), int(row["id"])) for row in path] == [
        (step, agent) for step in steps for agent in range(1000)
    ]
    assert path[-1000:] == read_csv("end.csv")


def test_recording_drops_no_row_and_changes_no_state(throng):
    recorded = throng.json("run", *SMALL, "--steps", 300, "--stats-out", "stats.csv")
    stats = read_csv("stats.csv")
    assert [int(row["step"]) for row in stats] == list(range(301))
    assert recorded["hash"] == throng.json("run", *SMALL, "--steps", 300)["hash"]
    midway = throng.json("run", *SMALL, "--steps", 37)["stats"]
    assert {key: float(stats[37][key]) for key in midway} == midway


def test_written_agents_read_back_exactly(throng):
    throng("run", *SMALL, "--steps", 0, "--agents-out", "start.csv")
    original = throng.json("run", *SMALL, "--steps", 5)
    copy = throng.json("run", *SMALL, "--steps", 5, "--agents-in", "start.csv")
    assert copy["hash"] == original["hash"]


def test_agents_past_the_size_of_one_message_go_in_and_out(throng):
    # 20 bytes each make 5 MB, and a message may have 4 MiB.
    throng("run", *SMALL, "--set", "agents=250000", "--steps", 1, "--agents-out", "out.csv")
    created = throng.json("create", *SMALL_WORLD, "--name", "copy", "--agents-in", "out.csv")
    assert created["params"]["agents"] == 250000
    assert throng.json("agents", "copy", "again.csv")["agents"] == 250000
    assert Path("again.csv").read_bytes() == Path("out.csv").read_bytes()


def test_a_file_of_agents_overrides_their_number_with_a_warning(throng):
    Path("in.csv").write_text("x,y\n1,2\n3,4\n")
    result = throng.attempt("run", *SMALL, "--steps=0", "--input=agents=in.csv", "--agents-out=-")
    assert len(result.stdout.splitlines()) == 3
    assert_mentions(result.stderr, "warning", "in.csv has 2 agents", "--set agents=1000")


def test_agents_go_into_a_running_simulation_from_a_pipe(throng, demo):
    throng("step", demo, 4)
    result = throng.attempt("input", demo, "agents=-", stdin=None, input="x,y\n1,2\n")
    assert (result.returncode, result.stderr) == (0, "")
    assert throng.json("agents", demo, "out.csv")["step"] == 4
    assert [(row["x"], row["y"]) for row in read_csv("out.csv")] == [("1", "2")]


def test_a_spreadsheet_export_is_read_and_its_unknown_column_named(throng):
    text = "My agents\r\n\r\n;Y;ID;x;Nickname\r\n0;2,5;9;10;Åsa\r\n1;4;3;0,25;Bo\r\n"
    Path("in.csv").write_bytes(text.encode("utf-8-sig"))
    result = throng.attempt("create", *SMALL_WORLD, "--name", "demo", "--agents-in", "in.csv")
    assert result.returncode == 0
    assert result.stderr.startswith("throng: warning: in.csv: ignoring column 5 ('Nickname')")
    Path("out.csv").write_text(throng("agents", "demo", "-"))
    agents = [(row["id"], row["x"], row["y"]) for row in read_csv("out.csv")]
    assert agents == [("3", "0.25", "4"), ("9", "10", "2.5")]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("x,y\n1,2\n3,oops\n", "line 3, column 2 (y)"),
        ("x,y\n1,2\nnan,4\n", "line 3, column 1 (x)"),
        ("Title\nx,id\n1,7\n\n2,8\n3,7\n", "line 6, column 2 (id)"),
        ("x,species\n1,0\n\n2,99\n", "line 4, column 2 (species)"),
        ("y,x\n1,1\n2,64.5\n", "line 3, column 2 (x)"),
    ],
)
def test_a_bad_value_is_refused_by_line_and_column_and_nothing_is_left(throng, text, place):
    Path("in.csv").write_text(text)
    scene = (*SMALL, "--set", "boundary=reflect", "--agents-in", "in.csv")
    assert f"in.csv, {place}: " in throng.refusal("create", *scene, "--name", "demo")
    assert throng.json("list") == []


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (("--image", "no/a.png"), "cannot write no/a.png: No such file"),
        (("--stats-out", "."), "cannot write .: Is a directory"),
        (("--agents-out", "a.csv", "--trajectory-out", "./a.csv"), "two outputs"),
        (("--agents-out", "a.partial.csv", "--stats-out", "a.csv"), "two outputs"),
        (("--agents-out", "-", "--json"), "standard output"),
        (("--image", "a.jpg"), ".png or .webp"),
        (("--image", "a.png", "--zoom", 1e9), "zoom"),
        (("--save", "no/a.throng"), "cannot write no/a.throng: No such file"),
        (("--save", "a.png"), ".throng or .toml"),
        (("--video", "no/a.webp"), "cannot write no/a.webp: No such file"),
        (("--video", "no/a.mp4"), "cannot write no/a.mp4: No such file"),
        (("--video", "no/%03d.png"), "cannot write no/000.png: No such file"),
        (("--video", "a.png"), "%05d"),
        (("--video", "%s%d.png"), "%05d"),
        (("--video", "a.avi"), ".webp, .gif, .webm, .mov or .mp4"),
        (("--video", "a.webp", "--fps", 120), "up to 90"),
        (("--video", "a.webp", "--image", "a.webp"), "two outputs"),
        (("--video", "a.webp", "--zoom", 1e9), "zoom"),
        (("--agents-in", "no.csv"), "cannot read no.csv: No such file"),
    ],
)
def test_bad_files_are_refused_before_the_steps(throng, options, reason):
    assert reason in throng.refusal("run", *SMALL, *ENDLESS, *options)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("output", ["--agents-out", "--stats-out"])
def test_a_full_disk_is_reported(throng, output):
    assert "No space left" in throng.failure("run", *SMALL, "--steps", 300, output, "/dev/full")


def test_replacing_a_file_keeps_its_link_and_permissions(throng, demo):
    Path("real.csv").touch(mode=0o600)
    Path("link.csv").symlink_to("real.csv")
    throng("agents", demo, "link.csv")
    assert len(read_csv("real.csv")) == 1000
    assert stat.S_IMODE(Path("real.csv").stat().st_mode) == 0o600


def test_progress_shows_on_a_terminal(throng):
    screen, terminal = pty.openpty()
    with throng.background("run", *SMALL, *ENDLESS, stderr=terminal) as run:
        os.close(terminal)
        shown = b""
        while b"steps/s" not in shown:
            shown += os.read(screen, 1000)
        run.send_signal(signal.SIGINT)
        assert finish(run).stdout == ""
    os.close(screen)
    assert re.search(rb"physarum \[-+\] \d+ of 1000000000000 steps", shown)
