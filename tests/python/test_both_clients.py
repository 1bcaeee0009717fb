"""One table of what a user may give, which the command and the Python client must take alike."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import COMMAND, PATIENCE_SECONDS, SERVER, run, running_server

import throng

TOKEN = "a1" * 16
MANIFEST = '# Zähler\nfields.value.type = "uint"\n'
RULES = "// Zähler\nvoid move(inout Agent it) { it.value = 7u; }\n"
SCENE = '# Zürich\nmodel = "vicsek"\nstart_step = 5\n'
AGENTS = "# Zürich\nx,y\n1,2\n3,4\n"
TOKENS = f"# José's\n  {TOKEN} # for the lab\n"
# Latin-1, which is not UTF-8.
ODD = os.fsdecode(b"caf\xe9")
GOOD_TEXT = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")]
BAD_TEXT = ["utf-16", "utf-16-le", "utf-16-be", "cp1252"]


@dataclass
class Case:
    source: str
    outcome: dict | str
    """What one step must give, or words of the refusal."""
    files: dict[str, str | bytes | Callable] = field(default_factory=dict)
    """By path: its contents, or a function of the path and the servers that makes it."""
    address: str = "127.0.0.1:{plain}"
    token_file: str | None = None
    variables: dict[str, str] = field(default_factory=dict)


def model(folder, extra=None):
    files = {"model.toml": MANIFEST, "rules.glsl": RULES} | (extra or {})
    return {f"{folder}/{name}": contents for name, contents in files.items()}


def link(target):
    return lambda path, _: path.symlink_to(target)


def pipe(path, _):
    os.mkfifo(path)


def checkpoint(path, servers):
    path.write_bytes(servers.checkpoint)


def certificate(encoding, newline="\n"):
    return lambda path, servers: path.write_text(f"Zürich\n{servers.pem}", encoding, None, newline)


def saved(text, encoding, newline="\n"):
    return text.replace("\n", newline).encode(encoding)


def own(name):
    return {"model": name, "mean_value": 7}


def scene_with_agents(path):
    return f"model = 'vicsek'\ninputs.agents = '{path}'\n"


VICSEK = {"model": "vicsek", "step": 1, "agents": 400}
FROM_SCENE = {"model": "vicsek", "step": 6}
FROM_CHECKPOINT = {"model": "vicsek", "step": 4, "agents": 9}
TWO_AGENTS = {"model": "vicsek", "agents": 2}
# Were it sent, the server would refuse the model.
JUNK = b"\xff\0" * 2**20
INCLUDING = {"rules.glsl": '#include "parts.glsl/a.glsl"\n'}
OVER_TLS = {"address": "tls://127.0.0.1:{tls}", "variables": {"THRONG_CA": "ca.pem"}}

CASES = {
    # A name or a path.
    "a folder hides no model": Case("vicsek", VICSEK, model("vicsek")),
    "a file hides no model": Case("vicsek", VICSEK, {"vicsek": checkpoint}),
    "a folder with a model's name": Case("./vicsek", own("vicsek"), model("vicsek")),
    "a slash at the end": Case("vicsek/", own("vicsek"), model("vicsek")),
    "a bare folder": Case("mine", own("mine"), model("mine")),
    "a bare folder that is no model": Case("mine", "unknown model", {"mine/a.txt": ""}),
    "a folder that is no model": Case("./mine", "model.toml", {"mine/a.txt": ""}),
    "a manifest": Case("mine/model.toml", own("mine"), model("mine")),
    "a folder named like a scene": Case("a.toml", own("a_toml"), model("a.toml")),
    "a folder named like a checkpoint": Case("a.throng", own("a_throng"), model("a.throng")),
    "a link to a folder": Case("now", own("mine"), model("mine") | {"now": link("mine")}),
    "a folder's name is not UTF-8": Case(ODD, own("caf_"), model(ODD)),
    "a name with a tilde": Case("~mine", own("_mine"), model("~mine")),
    "a misspelt model": Case("viscek", "did you mean 'vicsek'"),
    "a missing folder": Case("./mine", "No such file"),
    "a missing file": Case("a.bak", "No such file"),
    "a missing path with a backslash": Case("a\\b", "No such file"),
    "a scene in capitals": Case("A.TOML", FROM_SCENE, {"A.TOML": SCENE}),
    "a checkpoint in capitals": Case("A.THRONG", FROM_CHECKPOINT, {"A.THRONG": checkpoint}),
    "a checkpoint with another ending": Case("a.bak", FROM_CHECKPOINT, {"a.bak": checkpoint}),
    "a checkpoint with no ending": Case("last", FROM_CHECKPOINT, {"last": checkpoint}),
    "a file that is none of them": Case("a.csv", "not a Throng checkpoint", {"a.csv": AGENTS}),
    # What belongs to a model.
    "a hidden file": Case("mine", own("mine"), model("mine", {"._rules.glsl": JUNK})),
    "a hidden folder": Case("mine", own("mine"), model("mine", {".history/rules.glsl": JUNK})),
    "a model in a hidden folder": Case(".work/.mine", own("_mine"), model(".work/.mine")),
    "other files": Case("mine", own("mine"), model("mine", {"a.GLSL": JUNK, "a.glsl~": JUNK})),
    "a folder named like a shader": Case(
        "mine", own("mine"), model("mine", INCLUDING | {"parts.glsl/a.glsl": RULES})
    ),
    "a link to a shader": Case(
        "mine", own("mine"), {"a": RULES} | model("mine", {"rules.glsl": link("../a")})
    ),
    "a link to nothing": Case("mine", "No such file", model("mine", {"rules.glsl": link("a")})),
    "a link back to the folder": Case("mine", own("mine"), model("mine", {"self": link(".")})),
    "a pipe": Case("mine", "Not a regular file", model("mine", {"a.glsl": pipe})),
    "a shader's name is not UTF-8": Case("mine", own("mine"), model("mine", {f"{ODD}.glsl": ""})),
    "two names that read alike": Case(
        "mine", "rename one", model("mine", {f"{ODD}.glsl": "", "caf?.glsl": ""})
    ),
    "past the server's limit": Case(
        "mine", "1048576 bytes", model("mine", {"a.glsl": " " * 2**20})
    ),
    "past the limit of a message": Case(
        "mine", "limit of 3145728 bytes", model("mine", {"a.glsl": " " * 2**22})
    ),
    # The paths in a scene.
    "a scene's bare name": Case("a.toml", FROM_SCENE, model("vicsek") | {"a.toml": SCENE}),
    "a scene from Windows": Case(
        "s/a.toml", own("mine"), model("mine") | {"s/a.toml": r"model = '..\mine'"}
    ),
    "a scene names a manifest": Case(
        "a.toml", own("mine"), model("mine") | {"a.toml": "model = 'mine/model.toml'"}
    ),
    "a scene names a byte": Case(
        "a.toml", TWO_AGENTS, {ODD: AGENTS, "a.toml": scene_with_agents("caf\ufffde9")}
    ),
    "a scene names a link": Case(
        "a.toml", "a.csv", {"blob": "", "a.csv": link("blob"), "a.toml": scene_with_agents("a.csv")}
    ),
    "a scene names a pipe": Case(
        "a.toml", "Not a regular file", {"a.csv": pipe, "a.toml": scene_with_agents("a.csv")}
    ),
    # Tokens and certificates.
    "a token file in the home": Case("vicsek", VICSEK, {"home/t": TOKENS}, token_file="~/t"),
    "a token file of comments": Case("vicsek", "t holds no token", {"t": "# no\n"}, token_file="t"),
    "a token after a no-break space": Case(
        "vicsek", "not plain ASCII", {"t": f"\xa0{TOKEN}\n{TOKEN}"}, token_file="t"
    ),
    "a huge token file": Case(
        "vicsek", "limit of 1048576 bytes", {"t": TOKENS + " " * 2**20}, token_file="t"
    ),
    "a token file in the variable": Case(
        "vicsek", VICSEK, variables={"THRONG_TOKEN": f"\ufeff{TOKENS}"}
    ),
    "a comment in the variable": Case(
        "vicsek", "THRONG_TOKEN holds no token", variables={"THRONG_TOKEN": f"#{TOKEN}"}
    ),
    "a certificate in the home": Case(
        "vicsek",
        VICSEK,
        {"home/ca.pem": certificate("utf-8")},
        address="127.0.0.1:{tls}",
        variables={"THRONG_CA": "~/ca.pem"},
    ),
    # Addresses, all of this test's own servers.
    "blanks around an address": Case("vicsek", VICSEK, address=" 127.0.0.1:{plain}\r\n"),
    "a slash after an address": Case("vicsek", VICSEK, address="127.0.0.1:{plain}/"),
    "a host in capitals": Case("vicsek", VICSEK, address="LOCALHOST:{plain}"),
    "a scheme in capitals": Case(
        "vicsek",
        VICSEK,
        {"ca.pem": certificate("utf-8")},
        **OVER_TLS | {"address": "TLS://127.0.0.1:{tls}"},
    ),
    "another scheme": Case("vicsek", "HOST:PORT", address="http://127.0.0.1:{plain}"),
    "loopback in disguise": Case("vicsek", "unencrypted", address="[::ffff:127.0.0.1]:{plain}"),
}

for form in GOOD_TEXT:
    shaders = {"model.toml": saved(MANIFEST, *form), "rules.glsl": saved(RULES, *form)}
    table = {"a.toml": scene_with_agents("a.csv"), "a.csv": saved(AGENTS, *form)}
    CASES |= {
        f"a model in {form}": Case("mine", own("mine"), model("mine", shaders)),
        f"a scene in {form}": Case("a.toml", FROM_SCENE, {"a.toml": saved(SCENE, *form)}),
        f"a table in {form}": Case("a.toml", TWO_AGENTS, table),
        f"tokens in {form}": Case("vicsek", VICSEK, {"t": saved(TOKENS, *form)}, token_file="t"),
        f"a certificate in {form}": Case(
            "vicsek", VICSEK, {"ca.pem": certificate(*form)}, **OVER_TLS
        ),
    }

for encoding in BAD_TEXT:
    # Without a mark, UTF-16 of plain ASCII is also valid UTF-8.
    letters = str.maketrans("äüé", "aue") if encoding.startswith("utf-16-") else {}
    bad = {
        text: saved(text.translate(letters), encoding)
        for text in (MANIFEST, RULES, SCENE, AGENTS, TOKENS)
    }
    refusal = ": this is not a text file in UTF-8; save it as UTF-8"
    CASES |= {
        f"a manifest in {encoding}": Case(
            "mine", f"model.toml{refusal}", model("mine", {"model.toml": bad[MANIFEST]})
        ),
        f"a shader in {encoding}": Case(
            "mine", f"rules.glsl{refusal}", model("mine", {"rules.glsl": bad[RULES]})
        ),
        f"a scene in {encoding}": Case("a.toml", f"a.toml{refusal}", {"a.toml": bad[SCENE]}),
        f"a table in {encoding}": Case(
            "a.toml",
            f"a.csv{refusal}",
            {"a.toml": scene_with_agents("a.csv"), "a.csv": bad[AGENTS]},
        ),
        f"tokens in {encoding}": Case(
            "vicsek", f"tokens{refusal}", {"tokens": bad[TOKENS]}, token_file="tokens"
        ),
        f"a certificate in {encoding}": Case(
            "vicsek", "save it as UTF-8", {"ca.pem": certificate(encoding)}, **OVER_TLS
        ),
    }


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers") / "credentials"
    run(SERVER, "credentials", folder, "--host", "localhost")
    (folder / "tokens").write_text(TOKEN)
    with (
        running_server("--allow-model-upload", "--token-file", folder / "tokens") as plain,
        running_server("--credentials-dir", folder) as tls,
    ):
        with throng.connect(plain.address, token=TOKEN) as client:
            flock = client.create("vicsek", agents=9)
            flock.step(3)
            flock.save(folder / "a.throng")
        yield SimpleNamespace(
            ports={"plain": plain.address.split(":")[1], "tls": tls.address.split(":")[1]},
            pem=(folder / "cert.pem").read_text(),
            checkpoint=(folder / "a.throng").read_bytes(),
        )


def with_the_command(case, address):
    command = [COMMAND, "run", case.source, "--steps=1", "--json", f"--server={address}"]
    if case.token_file:
        command.append(f"--token-file={case.token_file}")
    done = subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS, check=False)
    if done.returncode != 0:
        assert done.returncode == 2, done.stderr
        return done.stderr.decode(errors="replace")
    result = json.loads(done.stdout)
    return result["params"] | result["stats"] | {"model": result["model"], "step": result["step"]}


def with_python(case, address):
    try:
        with throng.connect(address, token_file=case.token_file) as client:
            simulation = client.create(case.source)
            simulation.step(1)
            status = simulation.status(stats=True)
            return {**status.params, **status.stats, "model": status.model, "step": status.step}
    except (throng.ThrongError, OSError) as error:
        return str(error)


@pytest.mark.parametrize("attempt", [with_the_command, with_python])
@pytest.mark.parametrize("name", CASES)
def test_both_clients(servers, monkeypatch, name, attempt):
    case = CASES[name]
    for path, contents in case.files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        if callable(contents):
            contents(Path(path), servers)
        else:
            Path(path).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    token = "wrong" if case.token_file else TOKEN
    usual = {"HOME": str(Path("home").absolute()), "THRONG_TOKEN": token}
    for variable, value in (usual | case.variables).items():
        monkeypatch.setenv(variable, value)

    result = attempt(case, case.address.format(**servers.ports))
    assert type(result) is type(case.outcome), result
    if isinstance(case.outcome, str):
        assert case.outcome in result
    else:
        assert {key: result.get(key) for key in case.outcome} == case.outcome
