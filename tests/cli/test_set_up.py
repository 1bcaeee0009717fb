"""How the scripts choose where the libraries come from. The real installations are too slow for
these tests, and scripts/check-systems makes them."""

import shutil
import subprocess
from pathlib import Path

import pytest
from programs import ROOT

TOOLS = ["bash", "cat", "dirname", "echo", "env", "grep", "id", "ln", "mkdir", "realpath", "rm"]
TOOLS += ["cksum", "sed", "sort", "tr", "uname", "xargs"]
RECORD = 'echo "${0##*/} $*" >>calls'


@pytest.fixture
def machine():
    """A checkout without a build, and a PATH with no package manager on it."""
    for folder in ["scripts", "packaging"]:
        shutil.copytree(ROOT / folder, folder)
    Path("bin").mkdir()
    for tool in TOOLS:
        Path("bin", tool).symlink_to(shutil.which(tool))
    Path("calls").touch()


def add_program(name, script=RECORD):
    Path("bin", name).write_text(f"#!/usr/bin/env bash\n{script}\n")
    Path("bin", name).chmod(0o755)


def add_apt(*, lacking=""):
    add_program("apt-get")
    add_program("dpkg-query", "exit 1")
    add_program("sudo", '[[ $1 == --* ]] || "$@"')
    everything = "source scripts/lib/apt.sh; xargs -n1 <<<${PACKAGES[*]}"
    add_program("apt-cache", f"{everything} | grep -vx '{lacking}'")


def add_micromamba():
    add_program("micromamba", f"{RECORD}; mkdir -p build/conda/etc")


def run(script):
    command = [Path("bin/bash").absolute(), "-euo", "pipefail", "-c", script]
    environment = {"PATH": str(Path("bin").absolute())}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def prefix_after_set_up():
    result = run("source scripts/lib/common.sh; set_up core; echo $PREFIX")
    assert result.returncode == 0, result.stderr
    return Path(result.stdout.strip())


@pytest.mark.usefixtures("machine")
@pytest.mark.parametrize("script", ["scripts/run", "scripts/test"])
def test_with_no_package_manager_it_says_what_to_install(script):
    result = run(script)
    assert result.returncode == 1
    assert "There is no apt here. Install micromamba, conda or pixi" in result.stderr


@pytest.mark.usefixtures("machine")
def test_apt_comes_first_where_it_has_everything():
    add_apt()
    add_micromamba()
    assert prefix_after_set_up() == Path("/usr")
    assert "libshaderc-dev" in Path("calls").read_text()
    assert "micromamba" not in Path("calls").read_text()


@pytest.mark.usefixtures("machine")
def test_apt_is_judged_by_fresh_lists():
    """Without lists it still knows the installed packages, as in an image with a compiler."""
    add_apt()
    add_micromamba()
    Path("bin/apt-cache").rename("bin/updated")
    add_program("apt-cache", "grep -q update calls && exec updated; echo g++; echo cmake")
    assert prefix_after_set_up() == Path("/usr")


@pytest.mark.usefixtures("machine")
def test_where_apt_lacks_one_package_it_installs_none():
    """As on Ubuntu 22.04."""
    add_apt(lacking="libshaderc-dev")
    assert "apt lacks libshaderc-dev. Install micromamba" in run("scripts/run").stderr
    add_micromamba()
    assert prefix_after_set_up() == Path("build/conda").resolve()
    prefix_after_set_up()
    (call,) = [it for it in Path("calls").read_text().splitlines() if not it.endswith(" update")]
    assert call.startswith("micromamba create")
    assert " sysroot_linux-" in call


@pytest.mark.usefixtures("machine")
def test_the_compiler_stays_out_of_a_path_with_a_space():
    shutil.copytree("scripts", "my work/scripts")
    shutil.copytree("packaging", "my work/packaging")
    add_program("micromamba", 'mkdir -p "$5/etc"')
    script = "source 'my work/scripts/lib/common.sh'; set_up core; echo $PREFIX"
    assert run(f"HOME=$PWD; {script}").stdout.startswith(f"{Path.cwd()}/.cache/throng-conda/")
    assert "a path without spaces" in run(f"HOME='/my home'; {script}").stderr


def test_the_lock_has_every_package_that_is_asked_for():
    def names(file):
        lines = (ROOT / "packaging/conda" / file).read_text().splitlines()
        return {line.split("=")[0].rstrip("<>") for line in lines if line[:1] not in "#"}

    assert names("packages.txt") <= names("linux-64.lock")
