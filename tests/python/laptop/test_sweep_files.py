"""A sweep's plan and journal, and what it sends to Dask's workers."""

import contextlib
import pickle
from pathlib import Path

import pytest
from support import script, wait_until

import throng
from throng.sweeps.journal import Journal, Key
from throng.uploads import InputFile


def test_a_journal_keeps_a_second_sweep_out_and_survives_a_kill():
    code = """
import pathlib, time
from throng.sweeps.journal import Journal, Key
from throng.sweeps.records import Record

journal = Journal(pathlib.Path("a.journal"))
journal.add([(Key(b"run", b"view"), Record("facts", b"samples", b"png"))])
print("added")
time.sleep(600)
"""

    def opened():
        # Windows may take a moment to drop the locks of a process that has ended.
        with contextlib.suppress(throng.ThrongError):
            return Journal(Path("a.journal"))

    with script(code) as process:
        assert process.stdout.readline() == "added\n"
        with pytest.raises(throng.ThrongError, match=r"another sweep is using a\.journal"):
            Journal(Path("a.journal"))
    with contextlib.closing(wait_until(opened)) as journal:
        assert journal.find(Key(b"run", b"view")) == ("facts", b"samples", b"png")


def test_another_file_is_not_taken_for_a_journal():
    Path("a.journal").write_text("my notes\n" * 100)
    with pytest.raises(throng.InvalidInputError, match="not a sweep's journal"):
        Journal(Path("a.journal"))


def test_a_plan_from_notepad():
    text = '\ufeffmodel = "vicsek"\r\nsteps = 1\r\noutput = "möwe.csv"\r\n'
    Path("p.toml").write_bytes(text.encode())
    assert throng.read_plan("p.toml").output == Path("möwe.csv")
    Path("p.toml").write_bytes(f"{text}stepz = 2\r\n".encode())
    with pytest.raises(throng.InvalidInputError, match=r"p\.toml:4: unknown key 'stepz'"):
        throng.read_plan("p.toml")


def test_an_input_can_be_unpickled_on_another_system():
    Path("a.csv").write_bytes(b"x\n1\n")
    pickled = pickle.dumps(InputFile.at(Path("a.csv")).loaded())
    Path("a.csv").unlink()
    assert b"pathlib" not in pickled
    assert pickle.loads(pickled).open().read() == b"x\n1\n"
