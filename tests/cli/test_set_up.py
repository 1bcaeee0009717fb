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


def add_node(folder, version):
    Path("bin", folder).mkdir(exist_ok=True)
    add_program(f"{folder}/node", f"echo v{version}.0.0")
    add_program(f"{folder}/npm")


def add_apt_with_node(version, *, brings_npm):
    add_apt()
    add_node("stock", version)
    Path("bin/apt-cache").rename("bin/names")
    add_program("apt-cache", f"[[ $1 == policy ]] || exec names; echo Candidate: {version}.1-1")
    links = f"ln -s stock/node bin; {'ln -s stock/npm bin' if brings_npm else ':'}"
    cases = f"nodejs) {links};; npm) ln -s stock/npm bin;;"
    add_program("apt-get", f'{RECORD}; case "${{*: -1}}" in {cases} esac')


def set_up_web(before="", parts=""):
    script = f"source scripts/lib/common.sh; set_up_web {parts}; echo ${{WEB_OPTIONS[*]}}"
    return run(f"PREFIX=/usr; {before}\n{script}")


def installed_by_apt():
    return [it.split()[-1] for it in Path("calls").read_text().splitlines() if " install " in it]


@pytest.mark.usefixtures("machine")
def test_the_first_node_on_path_that_is_new_enough_is_used():
    add_apt()
    add_node("old", 16)
    add_node("new", 18)
    options = set_up_web("PATH=$PATH/old:$PATH/new:$PATH").stdout.split()
    assert f"-DTHRONG_NODE={Path.cwd()}/bin/new/node" in options
    assert not Path("calls").read_text()


@pytest.mark.usefixtures("machine")
@pytest.mark.parametrize(("brings_npm", "wanted"), [(False, ["nodejs", "npm"]), (True, ["nodejs"])])
def test_apt_installs_npm_only_if_its_node_has_none(brings_npm, wanted):
    """Debian's has none. NodeSource's has, and conflicts with Debian's npm."""
    add_apt_with_node(18, brings_npm=brings_npm)
    assert f"-DTHRONG_NODE={Path.cwd()}/bin/node" in set_up_web().stdout.split()
    assert installed_by_apt() == wanted


@pytest.mark.usefixtures("machine")
def test_where_the_node_of_apt_is_too_old_it_comes_from_conda_forge():
    add_apt_with_node(12, brings_npm=False)
    assert "needs Node 18 or later" in set_up_web().stderr
    add_program("micromamba", 'mkdir -p "$5"')
    assert f"-DTHRONG_NODE={Path.cwd()}/build/node/bin/node" in set_up_web().stdout.split()
    assert not installed_by_apt()


@pytest.mark.usefixtures("machine")
def test_without_the_browser_viewer_nothing_is_installed_for_it():
    add_apt()
    assert set_up_web("THRONG_BUILD_WEB=OFF", "tests").stdout == "-DTHRONG_BUILD_WEB=OFF\n"
    assert not Path("calls").read_text()
    assert "must be ON or OFF, not 'no'" in set_up_web("THRONG_BUILD_WEB=no").stderr


@pytest.mark.usefixtures("machine")
def test_it_uses_the_users_browser_or_says_that_tests_are_skipped():
    add_node(".", 18)
    without = set_up_web(parts="tests")
    assert "-DTHRONG_BROWSER=" in without.stdout.split()
    assert "tests in a browser are skipped" in without.stderr
    add_program("google-chrome")
    assert f"-DTHRONG_BROWSER={Path.cwd()}/bin/google-chrome" in set_up_web(parts="tests").stdout
    assert "'missing', which is not" in set_up_web("THRONG_BROWSER=missing", "tests").stderr


def test_the_lock_has_every_package_that_is_asked_for():
    def names(file):
        lines = (ROOT / "packaging/conda" / file).read_text().splitlines()
        return {line.split("=")[0].rstrip("<>") for line in lines if line[:1] not in "#"}

    assert names("packages.txt") <= names("linux-64.lock")
