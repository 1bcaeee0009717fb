"""An output's ending means its format. zlib, pandas and NumPy are the judges."""

import io
import os
import signal
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from programs import (
    ENDLESS,
    PATIENCE_SECONDS,
    ROOT,
    SMALL,
    THRONG,
    Program,
    assert_mentions,
    file_size_limit,
    finish,
    names_in,
    only_line,
    running_server,
    wait_until,
)

VALID = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".npz")
OTHER_FORMATS = (ROOT / "tests/fixtures/other_formats.txt").read_text().split()
TABLES = ("agents", "trajectory", "stats")


def unpack(data):
    """Unlike gzip.decompress, it insists on a single member."""
    stream = zlib.decompressobj(wbits=31)
    text = stream.decompress(data)
    assert (stream.eof, stream.unused_data) == (True, b"")
    return text


def read_table(name, data=None):
    data = Path(name).read_bytes() if data is None else data
    if name.endswith(".npz"):
        return pd.DataFrame(dict(np.load(io.BytesIO(data))))
    text = unpack(data) if name.endswith(".gz") else data
    delimiter = "\t" if ".tsv" in name else ","
    return pd.read_csv(io.BytesIO(text), sep=delimiter, float_precision="round_trip")


def assert_same_table(table, csv):
    pd.testing.assert_frame_equal(table, read_table(csv).astype(table.dtypes), check_exact=True)


def outputs(ending):
    return [f"--{table}-out={table}{ending}" for table in TABLES]


def test_every_format_holds_the_table_of_the_csv(throng):
    # A step is longer than what is compressed, or spooled, at once.
    scene = (*SMALL, "--set=agents=50000", "--steps=2", "--start-step=70000")
    for ending in (".csv", ".TSV", ".Csv.GZ", ".tsv.gz", ".npz"):
        throng("run", *scene, *outputs(ending))
    assert len(names_in()) == 15
    for table in TABLES:
        commas = Path(f"{table}.csv").read_bytes()
        tabs = commas.replace(b",", b"\t")
        assert Path(f"{table}.TSV").read_bytes() == tabs
        assert unpack(Path(f"{table}.Csv.GZ").read_bytes()) == commas
        assert unpack(Path(f"{table}.tsv.gz").read_bytes()) == tabs
        assert_same_table(read_table(f"{table}.npz"), f"{table}.csv")
    with np.load("trajectory.npz") as trajectory, np.load("stats.npz") as stats:
        types = [trajectory[name].dtype.str for name in ("step", "id", "x", "species")]
        assert types == ["<u8", "<u4", "<f4", "<u4"]
        assert [it.dtype.str for it in stats.values()] == ["<u8"] + ["<f8"] * (len(stats) - 1)


def test_a_named_simulation_is_written_in_the_same_formats(throng, demo):
    for ending in VALID:
        assert throng.json("agents", demo, f"a{ending}")["agents"] == 1000
        assert_same_table(read_table(f"a{ending}"), "a.csv")
    for name in ("plain", "a.txt", "a.dat", "noise0.5", "a.npz.old"):
        throng("agents", demo, name)
        assert Path(name).read_text() == Path("a.csv").read_text()


@pytest.mark.parametrize("ending", [".csv.gz", ".npz"])
def test_a_file_carries_no_time(server, demo, ending):
    for index, zone in enumerate(("WEST+11", "EAST-13")):
        Program(THRONG, THRONG_SERVER=server.address, TZ=zone)("agents", demo, f"{index}{ending}")
    data = Path(f"0{ending}").read_bytes()
    assert data == Path(f"1{ending}").read_bytes()
    if ending == ".npz":
        with np.load("0.npz") as archive:
            assert {entry.date_time[0] for entry in archive.zip.infolist()} == {1980}
    else:
        assert data[4:8] == bytes(4)


def test_a_stat_called_step_has_a_column_of_its_own():
    Path("m").mkdir()
    model = (ROOT / "tests/fixtures/faults/tiny_sum/model.toml").read_text()
    Path("m/model.toml").write_text(model.replace("tiny", "step"))
    rules = (ROOT / "tests/fixtures/faults/tiny_sum/rules.glsl").read_text()
    Path("m/rules.glsl").write_text(rules.replace("tiny", "step"))
    with running_server("--allow-model-upload") as server:
        server.throng("run", "./m", "--steps=1", "--stats-out=s.npz")
    table = read_table("s.npz")
    assert list(table["step"]) == [0, 1]
    assert list(table["stat.step"]) == pytest.approx([4e-7] * 2)


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_another_format_is_refused_before_a_server_is_needed(name):
    throng = Program(THRONG, THRONG_SERVER_PROGRAM="absent")
    Path(name).write_text("earlier")
    for table in TABLES:
        others = [f"--{it}-out={it}.npz" for it in TABLES if it != table]
        message = throng.refusal("run", *SMALL, *ENDLESS, *others, f"--{table}-out={name}")
        assert_mentions(message, name, *VALID)
    assert (names_in(), Path(name).read_text()) == ([name], "earlier")


@pytest.mark.parametrize(
    ("arguments", "valid"),
    [
        (("agents", "demo", "a.parquet"), VALID),
        (("run", *SMALL, "--steps=0", "--image=a.jpg"), (".png", ".webp")),
        (("run", *SMALL, "--steps=0", "--save=a.npz"), (".throng", ".toml")),
        (("save", "demo", "a.throng.gz"), (".throng", ".toml")),
        (("record", "demo", "a.json"), (".throng", ".toml")),
        (("network", "demo", "--graphml=a.svg"), (".graphml",)),
        (("network", "demo", "--graphml=a.graphml", "--svg=a.png"), (".svg",)),
        (("bench", "boids/consensus", "--out=a.csv"), (".json",)),
    ],
)
def test_every_other_output_refuses_a_foreign_ending(throng, demo, arguments, valid):
    assert_mentions(throng.refusal(*arguments), "end in", *valid)
    assert names_in() == []


def assert_starts_like_a_finished_run(throng, trajectory):
    last = trajectory["step"].iloc[-1]
    throng("run", *SMALL, "--steps", last, "--trajectory-out=finished.csv")
    assert_same_table(trajectory, "finished.csv")


def interrupt(throng, *options):
    with throng.background("run", *SMALL, *ENDLESS, *options) as run:
        wait_until(lambda: any(each["step"] > 3 for each in throng.json("list")))
        run.send_signal(signal.SIGINT)
        return only_line(finish(run), status=1)


@pytest.mark.parametrize("ending", [".csv.gz", ".npz"])
def test_an_interrupted_run_keeps_files_that_open(throng, ending):
    message = interrupt(throng, *outputs(ending))
    kept = [f"{table}.partial{ending}" for table in TABLES]
    assert names_in() == sorted(kept)
    assert_mentions(message, *kept)
    agents, trajectory, stats = map(read_table, kept)
    assert list(agents["id"]) == list(range(1000))
    assert list(stats["step"]) == list(range(max(len(stats), 4)))
    assert_starts_like_a_finished_run(throng, trajectory)


@pytest.mark.parametrize(
    ("ending", "room"),
    # An archive's rows may overflow while they wait on the disk, or only once they are packed.
    [(".csv.gz", 200_000), (".npz", 200_000), (".npz", 1_500_000)],
)
def test_a_full_disk_leaves_whole_steps_that_open(throng, ending, room):
    options = ("run", *SMALL, "--steps=60", f"--trajectory-out=t{ending}")
    message = only_line(throng.attempt(*options, **file_size_limit(room)), status=1)
    kept = f"t.partial{ending}"
    assert_mentions(message, f"cannot write t{ending}: File too large", f"kept {kept}")
    assert names_in() == [kept]
    assert Path(kept).stat().st_size > room / 2
    assert_starts_like_a_finished_run(throng, read_table(kept))


def test_a_disk_that_lacks_only_the_last_byte_of_a_gzip_file_leaves_one_that_opens(throng):
    options = ("run", *SMALL, "--steps=9", "--trajectory-out=t.csv.gz")
    throng(*options)
    throng.attempt(*options, **file_size_limit(Path("t.csv.gz").stat().st_size - 1))
    assert_starts_like_a_finished_run(throng, read_table("t.partial.csv.gz"))


@pytest.mark.parametrize("interrupted", [False, True])
@pytest.mark.parametrize("name", ["t.csv.gz", "t.npz"])
def test_a_named_pipe_gets_the_format_of_its_ending(throng, name, interrupted):
    os.mkfifo(name)
    # While this end is open, the reader neither waits to begin nor sees the end.
    holder = os.open(name, os.O_RDWR)
    with Path(name).open("rb") as pipe, ThreadPoolExecutor() as pool:
        reading = pool.submit(pipe.read)
        try:
            if interrupted:
                interrupt(throng, f"--trajectory-out={name}")
            else:
                throng("run", *SMALL, "--steps=5", f"--trajectory-out={name}")
        finally:
            os.close(holder)
        data = reading.result(PATIENCE_SECONDS)
    assert names_in() == [name]
    assert_starts_like_a_finished_run(throng, read_table(name, data))
