"""The build holds the server's folders to the table in docs/architecture.md."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = """cmake_minimum_required(VERSION 3.25)
project(Sample LANGUAGES CXX)
include_directories(.)
add_subdirectory(server)
"""
SOUND = {
    "docs/architecture.md": "\n| `server/high` | |\n| `server/low` | |\n",
    "server/CMakeLists.txt": "include(../cmake/ServerFolders.cmake)\n"
    "throng_server_folder(low)\nthrong_server_folder(high USES low)\n",
    "server/high/high.h": '#include "server/low/low.h"\n',
    "server/high/high.cpp": "",
    "server/low/low.h": "",
    "server/low/low.cpp": "",
}


def build(folder, changes):
    shutil.copytree(ROOT / "cmake", folder / "cmake")
    for path, text in {"CMakeLists.txt": PROJECT, **SOUND, **changes}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    command = "cmake -G Ninja -B build 2>&1 && cmake --build build"
    result = subprocess.run(command, shell=True, cwd=folder, stdout=subprocess.PIPE, check=False)
    return result.returncode, " ".join(result.stdout.decode().split())


def test_folders_that_point_downwards_build(tmp_path):
    status, output = build(tmp_path, {})
    assert status == 0, output


@pytest.mark.parametrize(
    ("path", "text", "error"),
    [
        ("server/low/low.h", '#include "server/high/high.h"\n', "does not use server/high"),
        ("server/low/low.h", '#include "../high/high.h"\n', "does not use server/high"),
        ("server/new/new.cpp", "", "server/new needs a row"),
        (
            "docs/architecture.md",
            "\n| `server/low` | |\n| `server/high` | |\n",
            "lists server/high",
        ),
        (
            "docs/architecture.md",
            "\n| `server/gone` | |" + SOUND["docs/architecture.md"],
            "server/gone, which has no sources",
        ),
        (
            "server/CMakeLists.txt",
            "include(../cmake/ServerFolders.cmake)\nthrong_server_folder(low USES high)\n",
            "server/low cannot use server/high",
        ),
    ],
)
def test_a_departure_from_the_table_fails_the_build(tmp_path, path, text, error):
    status, output = build(tmp_path, {path: text})
    assert status != 0
    assert error in output
