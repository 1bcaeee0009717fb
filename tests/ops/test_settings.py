import codecs
import re
from pathlib import Path

import pytest
from programs import ROOT, SERVER, THRONG, Program
from servers import settings


def test_a_flag_beats_the_environment_which_beats_the_file():
    Path("server.toml").write_text("max-views = 1\nmax-agents = 1\nmax-simulations = 1\n")
    found = settings(
        "--max-views=3", THRONG_CONFIG="server.toml", THRONG_MAX_VIEWS=2, THRONG_MAX_AGENTS=2
    )
    assert found["max-views"] == ("3", "--max-views")
    assert found["max-agents"] == ("2", "THRONG_MAX_AGENTS")
    assert found["max-simulations"] == ("1", "server.toml:3")
    assert found["listen"] == ("127.0.0.1:7464", "default")


def test_every_setting_is_a_flag_a_variable_and_a_key(credentials):
    values = {name: value for name, (value, _) in settings().items()}
    values = {name: "somewhere" if value == "-" else value for name, value in values.items()}
    values |= {"token-file": "secrets/tokens", "credentials-dir": credentials}
    values |= {"tls-cert": "secrets/cert.pem", "tls-key": "secrets/key.pem"}
    Path("all.toml").write_text("".join(f'{name} = "{it}"\n' for name, it in values.items()))
    variables = {"THRONG_" + name.upper().replace("-", "_"): it for name, it in values.items()}

    for prefix, found in {
        "--": settings(*(f"--{name}={value}" for name, value in values.items())),
        "THRONG_": settings(**variables),
        "all.toml:": settings("--config", "all.toml", THRONG_VALIDATE=""),
    }.items():
        for name, (value, source) in found.items():
            assert (value, source.startswith(prefix)) == (str(values[name]), True), name


def test_the_manual_gives_every_setting_with_its_default():
    manual = (ROOT / "docs/server.md").read_text()
    documented = dict(re.findall(r"^\| `--([a-z-]+)[^`]*` \| `?([^|`]*?)`? ?\|", manual, re.M))
    defaults = {name: it.strip("-") for name, (it, _) in settings(THRONG_VALIDATE="").items()}
    assert {name: documented.get(name) for name in defaults} == defaults


def test_the_sample_config_file_is_valid_with_its_examples_turned_on(credentials):
    sample = (ROOT / "deploy/systemd/server.toml").read_text()
    sample = sample.replace("/etc/throng/credentials", str(credentials))
    Path("server.toml").write_text(re.sub(r"^# (?=[a-z-]+ = )", "", sample, flags=re.M))
    assert settings("--config", "server.toml")["listen"][0] == "0.0.0.0:7464"


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")],
)
def test_config_files_as_editors_save_them(encoding, line_end):
    lines = ["# Zürich", "", "max_agents = 2_000_000  # or with -", "allow-plaintext = true"]
    Path("server.toml").write_bytes(codecs.encode(line_end.join(lines), encoding))
    found = settings("--config", "server.toml")
    assert found["max-agents"] == ("2000000", "server.toml:3")
    assert found["allow-plaintext"][0] == "true"


@pytest.mark.parametrize(("path", "meant"), [("d", "etc/d"), ("/d", "/d"), ("~/d", "/home/me/d")])
def test_a_path_in_a_config_file_starts_from_its_folder(path, meant):
    Path("etc").mkdir()
    Path("etc/server.toml").write_text(f'data-dir = "{path}"')
    assert settings("--config", "etc/server.toml", HOME="/home/me")["data-dir"][0] == meant


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("max-veiws = 3", ["'max-veiws'", "did you mean 'max-views'"]),
        ("max-views = -3", ["max-views", "from 1 to", "'-3'"]),
        ("max-views = [3]", ["max-views", "one string, number or boolean"]),
        ("data-dir = true", ["data-dir", "path"]),
        ("log_level = 'info'", ["log-level is set twice"]),
        ("[limits]", ["no sections", "'limits'"]),
        ("listen = localhost:1", ["value"]),
    ],
)
def test_a_mistake_in_a_config_file_gives_its_line(program, line, words):
    Path("server.toml").write_text(f"log-level = 'info'\n{line}\n")
    message = program.refusal("check", "--config", "server.toml")
    assert [word for word in ["server.toml:2: ", *words] if word not in message] == []


@pytest.mark.parametrize(
    ("path", "reason"),
    [("absent.toml", "No such file"), (".", "Is a directory"), ("/dev/zero", "over 1 MiB")],
)
def test_a_config_file_that_cannot_be_read(program, path, reason):
    assert reason in program.refusal("check", "--config", path)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("checkpoint-interval", "90", "90s"),
        ("checkpoint-interval", "1.5h", "5400s"),
        ("stall-timeout", "2m", "120s"),
        ("max-agents", "1e6", "1000000"),
        ("max-gpu-memory-mib", "0", "0"),
        ("log-level", "WARNING", "warning"),
        ("allow-plaintext", "no", "false"),
    ],
)
def test_values_as_people_type_them(name, typed, meant):
    assert settings(f"--{name}={typed}")[name][0] == meant


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *[("listen", it) for it in ["7464", ":7464", "localhost", "localhost:65536", "::1:7464"]],
        *[("max-agents", it) for it in ["0", "1.5", "1,000", "nan", "1e30", "many"]],
        *[("checkpoint-interval", it) for it in ["0", "-1", "inf", "nan", "5 minutes"]],
        ("log-format", "xml"),
        ("allow-anonymous", "maybe"),
    ],
)
def test_a_bad_value_is_named_with_its_source(program, name, typed):
    message = program.refusal("check", f"--{name}={typed}")
    assert f"--{name} must be" in message
    assert f"'{typed}'" in message
    variable = "THRONG_" + name.upper().replace("-", "_")
    assert f"{variable} must be" in Program(SERVER, **{variable: typed}).refusal("check")


def test_misspelt_flags_and_commands(program):
    assert "did you mean '--data-dir'" in program.refusal("--datadir", "x")
    assert "did you mean 'doctor'" in program.refusal("docter")
    assert "did you mean '--host'" in program.refusal("credentials", "x", "--hots", "y")


def test_a_private_server_takes_its_device_from_the_flag_or_the_environment():
    assert settings("--private", THRONG_DEVICE="cpu")["device"] == ("cpu", "THRONG_DEVICE")
    assert settings("--private", "--device=1", THRONG_DEVICE="cpu")["device"] == ("1", "--device")
    result = Program(THRONG, THRONG_DEVICE=99).attempt("run", "vicsek", "--steps", 0)
    assert result.returncode != 0
    assert "99" in result.stderr


def test_a_private_server_ignores_the_rest_of_the_environment():
    broken = {"THRONG_CONFIG": "absent.toml", "THRONG_TOKEN_FILE": "absent"}
    broken |= {"THRONG_MAX_AGENTS": 1, "THRONG_DATA_DIR": "data", "THRONG_LOG_FORMAT": "xml"}
    broken |= {"THRONG_ALLOW_GROUP": "no-such-group"}
    run = Program(THRONG, **broken).json("run", "vicsek", "--set", "agents=50", "--steps", 2)
    assert run["step"] == 2
    assert not Path("data").exists()
