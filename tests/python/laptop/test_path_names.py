"""Paths that go to a server on Linux, and that come from scenes made anywhere."""

import sys
from pathlib import Path
from unittest import mock

import pytest

import throng
from throng.model_folder import read_model
from throng.paths import api_path, path_from_scene


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "ada"
    folder.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    return folder


def test_a_path_has_slashes_and_no_users_name(home):
    assert api_path(home / "a" / "möwe.csv") == f"{home.parent.as_posix()}/$USER/a/möwe.csv"


@pytest.mark.parametrize("text", ["$USER/a/b.csv", "$USER\\a\\b.csv"])
def test_a_scene_from_any_system_finds_its_file(home, text):
    assert path_from_scene(home.parent, text) == home / "a" / "b.csv"


def test_a_name_that_is_not_utf8_is_only_a_missing_file(home):
    assert path_from_scene(home, "caf\ufffdE9.csv") == home / "caf\udce9.csv"


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows reaches machines by path")
@pytest.mark.parametrize("text", ["//box.invalid/share/a.csv", "\\\\box.invalid\\share\\a.csv"])
def test_a_scene_cannot_make_windows_log_in_elsewhere(home, text):
    with (
        mock.patch("os.path.exists", side_effect=AssertionError("it was looked for")),
        pytest.raises(throng.InvalidInputError, match="on another machine"),
    ):
        path_from_scene(home, text)


def test_a_models_files_are_named_with_slashes_and_sent_as_they_are():
    Path("mine/lib").mkdir(parents=True)
    files = {"model.toml": b"a = 1\r\n", "lib/noise.glsl": "// é\n".encode()}
    for name, data in {**files, "lib/._noise.glsl": b"the Finder's"}.items():
        Path("mine", name).write_bytes(data)
    assert dict(read_model(Path("mine")).raw_files) == files
