"""The ending of a sweep's output means its format."""

import dataclasses
import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from midway import interrupted_at
from support import ROOT, SLIME

import throng
from throng.sweeps.job import Job
from throng.sweeps.tables import write_table

VALID = r"must end in \.csv or \.tsv or \.csv\.gz or \.tsv\.gz or \.npz"
OTHER_FORMATS = (ROOT / "tests/fixtures/other_formats.txt").read_text().split()
PLAN = throng.Plan(model="physarum", params=SLIME, replicates=3, steps=2, every=1, plot=[])


def sweep_into(client, output):
    return throng.sweep(dataclasses.replace(PLAN, output=output), client)


def names():
    return sorted(path.name for path in Path().iterdir())


def read_table(name):
    if name.lower().endswith(".npz"):
        with np.load(name) as archive:
            return pd.DataFrame(dict(archive))
    data = Path(name).read_bytes()
    text = gzip.decompress(data) if name.lower().endswith(".gz") else data
    delimiter = "\t" if ".tsv" in name.lower() else ","
    options = {"dtype": {"hash": str}, "float_precision": "round_trip"}
    return pd.read_csv(io.BytesIO(text), sep=delimiter, **options)


@pytest.mark.parametrize("ending", [".tsv", ".CSV.GZ", ".tsv.gz", ".npz"])
def test_every_format_holds_the_tables_of_the_csv(client, ending):
    table, summary = f"a.1{ending}", f"a.1.summary{ending.lower()}"
    results = sweep_into(client, table)
    assert names() == sorted([table, summary, "a.1.journal"])
    results.save_table("table.csv")
    results.save_summary("summary.dat")
    for name, csv in ((table, "table.csv"), (summary, "summary.dat")):
        pd.testing.assert_frame_equal(
            read_table(name), read_table(csv), check_dtype=False, check_exact=True
        )


def test_files_carry_no_time_or_name():
    write_table("a.csv.gz", [{"file": 1}])
    assert Path("a.csv.gz").read_bytes()[3:8] == bytes(5)
    write_table("a.npz", [{"file": 1}])
    with np.load("a.npz") as archive:
        assert archive.zip.getinfo("file.npy").date_time[0] == 1980


def test_a_long_archive_takes_each_columns_type_from_all_its_rows():
    rows = [{"number": 1, "text": "a", "mixed": 2}] * 9000
    write_table("a.npz", [*rows, {"number": 0.5, "text": "longer", "mixed": None}])
    with np.load("a.npz") as archive:
        assert archive["number"].tolist() == [1] * 9000 + [0.5]
        assert archive["text"].tolist() == ["a"] * 9000 + ["longer"]
        assert archive["mixed"].tolist() == ["2"] * 9000 + [""]


def test_text_between_tabs_is_no_formula_even_if_split_at_commas():
    write_table("a.tsv", [{"a": "=1", "b": "x,=1"}])
    assert Path("a.tsv").read_text() == "a\tb\n'=1\tx,'=1\n"


@pytest.mark.parametrize("ending", [".csv.gz", ".npz"])
def test_an_interrupted_sweep_keeps_its_format(client, monkeypatch, ending):
    with monkeypatch.context() as patch:
        patch.setattr(Job, "perform", interrupted_at(2))
        with pytest.raises(KeyboardInterrupt):
            sweep_into(client, f"a{ending}")
    assert list(read_table(f"a.partial{ending}")["run"]) == [0, 0, 1, 1]
    assert list(read_table(f"a.summary.partial{ending}")["runs"]) == [2]
    sweep_into(client, f"a{ending}")
    assert names() == sorted(["a.journal", f"a{ending}", f"a.summary{ending}"])


def test_another_format_is_refused_with_the_valid_ones(client):
    results = sweep_into(client, None)
    for name in OTHER_FORMATS:
        for write in (results.save_table, results.save_summary, lambda it: sweep_into(client, it)):
            with pytest.raises(throng.InvalidInputError, match=VALID):
                write(name)
    assert names() == []
