"""--loop and --skip, compared with the plain film of the same run."""

import signal
from pathlib import Path

import numpy as np
import pytest
from films import read_frames
from PIL import Image
from programs import (
    ENDLESS,
    SMALL,
    assert_mentions,
    file_size_limit,
    finish,
    names_in,
    only_line,
    read_csv,
    wait_until,
)

# Agents fly straight on, so every pair of neighbouring frames differs by about as much.
FLIGHT = (
    "vicsek",
    *(f"--set={it}" for it in ("agents=30", "width=12", "height=9", "noise=0", "speed=0.05")),
    "--size=48x36",
)


def to_light(srgb):
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def looped(frames, overlap):
    """The loop that the manual describes."""
    time = (np.arange(1, overlap + 1) / max(overlap, 1)).reshape(-1, 1, 1, 1)
    share = 3 * time**2 - 2 * time**3
    light = np.concatenate([to_light(frames[..., :3]) * frames[..., 3:], frames[..., 3:]], axis=-1)
    end = len(frames) - overlap
    fade = (1 - share) * light[end:] + share * light[:overlap]
    fade[..., :3] = to_srgb(fade[..., :3] / np.maximum(fade[..., 3:], 1e-12))
    return np.concatenate([frames[overlap:end], fade])


def changes(frames):
    """How much each frame differs from the next, and the last from the first."""
    return np.abs(frames - np.roll(frames, -1, axis=0)).mean(axis=(1, 2, 3))


@pytest.mark.parametrize(
    ("options", "recorded", "overlap"),
    [
        (["--steps=0"], 1, 0),
        (["--steps=1"], 2, 1),
        (["--steps=4"], 5, 2),
        (["--steps=45", "--skip=4", "--every=3"], 15, 5),
        (["--steps=199"], 200, 60),
    ],
)
def test_a_loop_fades_the_last_frames_into_the_first(throng, options, recorded, overlap):
    throng("run", *FLIGHT, *options, "--video=plain%d.png")
    throng("run", *FLIGHT, *options, "--video=loop%d.png", "--loop")
    plain, loop = read_frames("plain%d.png"), read_frames("loop%d.png")
    assert (len(plain), len(loop)) == (recorded, recorded - overlap)
    assert np.abs(loop - looped(plain, overlap)).max() < 0.51 / 255
    assert len(names_in()) == len(plain) + len(loop)


def test_a_transparent_loop_of_16_bits_weighs_colours_by_their_opacity(throng):
    options = (*FLIGHT, "--steps=40", "--every=4", "--transparent", "--bits=16", "--dpi=254")
    throng("run", *options, "--video=plain%d.png")
    throng("run", *options, "--video=loop%d.png", "--loop")
    loop, wanted = read_frames("loop%d.png"), looped(read_frames("plain%d.png"), 4)
    shown = wanted[..., 3] > 0
    assert 0 < shown.mean() < 1
    assert np.abs(loop - wanted)[shown].max() < 0.6 / 65535
    assert not loop[~shown][:, 3].any()
    with Image.open("loop0.png") as first:
        assert (first.info["dpi"], first.text) == ((254, 254), {"throng:step": "16"})


def test_the_last_frame_leads_into_the_first_like_any_other_pair(throng):
    options = (*FLIGHT, "--steps=55", "--skip=10", "--every=2")
    throng("run", *options, "--video=%d.png")
    *pairs, jump = changes(read_frames("%d.png"))
    assert jump > 2 * max(pairs)
    for name in "%d.png", "a.webp", "a.gif", "a.webm", "a.mov", "a.mp4":
        throng("run", *options, f"--video={name}", "--loop")
        *pairs, seam = changes(read_frames(name))
        assert len(pairs) == 15, name
        assert seam == pytest.approx(np.median(pairs), rel=0.35), name


def test_a_loop_changes_no_other_output_and_ends_with_the_condition(throng):
    throng("run", *SMALL, "--steps=9", "--stats-out=all.csv")
    totals = [float(row["trail_total"]) for row in read_csv("all.csv")]
    options = (*SMALL, f"--until=trail_total > {(totals[7] + totals[8]) / 2}", "--size=16x12")
    results = [
        throng.json(
            "run",
            *options,
            *flags,
            f"--video={name}%d.png",
            f"--stats-out={name}.csv",
            f"--image={name}.webp",
        )
        for name, flags in [("plain", []), ("loop", ["--loop"])]
    ]
    assert [(it["step"], it["hash"]) for it in results] == [(8, results[0]["hash"])] * 2
    for ending in "csv", "webp":
        assert Path(f"loop.{ending}").read_bytes() == Path(f"plain.{ending}").read_bytes()
    wanted = looped(read_frames("plain%d.png"), 3)
    assert np.abs(read_frames("loop%d.png") - wanted).max() < 0.51 / 255


def test_an_interrupted_loop_is_the_loop_of_a_shorter_run(throng):
    with throng.background("run", *FLIGHT, *ENDLESS, "--video=%d.png", "--loop") as run:
        wait_until(lambda: any(each["step"] > 9 for each in throng.json("list")))
        run.send_signal(signal.SIGINT)
        assert "kept %d.partial.png" in only_line(finish(run), status=1)
    partial = read_frames("%d.partial.png")
    assert len(names_in()) == len(partial)
    with Image.open("0.partial.png") as first:
        overlap = int(first.text["throng:step"])
    throng("run", *FLIGHT, "--steps", len(partial) + overlap - 1, "--video=%d.png", "--loop")
    assert np.array_equal(partial, read_frames("%d.png"))


def test_a_loop_that_fills_the_disk_keeps_the_frames_that_fitted(throng):
    room = file_size_limit(int(9.5 * 48 * 36 * 4))
    result = throng.attempt("run", *FLIGHT, "--steps=30", "--video=a.webp", "--loop", **room)
    assert_mentions(only_line(result, status=1), "cannot write a.webp", "kept a.partial.webp")
    assert (names_in(), len(read_frames("a.partial.webp"))) == (["a.partial.webp"], 6)


def steps_in(table):
    return sorted({int(row["step"]) for row in read_csv(table)})


@pytest.mark.parametrize(
    ("skip", "steps"), [(5, [105, 109, 113, 114]), (6, [106, 110, 114]), (14, [114])]
)
def test_outputs_begin_after_the_skipped_steps_of_the_run(throng, skip, steps):
    run = ("run", *SMALL, "--start-step=100", "--steps=14")
    whole = throng.json(*run, "--stats-out=all.csv")
    run += (f"--skip={skip}", "--every=4")
    # Stats alone are streamed, and with other outputs they are fetched at each stop.
    assert throng.json(*run, "--stats-out=alone.csv")["hash"] == whole["hash"]
    throng(*run, "--stats-out=s.csv", "--trajectory-out=t.csv", "--video=%d.png", "--size=8x8")
    wanted = [row for row in read_csv("all.csv") if int(row["step"]) in steps]
    assert read_csv("alone.csv") == read_csv("s.csv") == wanted
    assert steps_in("t.csv") == steps
    frames = [Image.open(path).text["throng:step"] for path in sorted(Path().glob("*.png"))]
    assert frames == list(map(str, steps))


@pytest.mark.parametrize("others", [[], ["--trajectory-out=t.csv"]])
def test_a_condition_that_holds_during_the_skip_leaves_its_step(throng, others):
    options = ("--until=trail_total > 0", "--skip=50", "--every=7", "--stats-out=s.csv")
    result = throng.json("run", *SMALL, *options, *others)
    assert (result["step"], result["until_met"]) == (1, True)
    assert [row["step"] for row in read_csv("s.csv")] == ["1"]
