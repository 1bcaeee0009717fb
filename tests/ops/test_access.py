import re
import shutil
import socket
import ssl
import stat
import subprocess
from pathlib import Path

import pytest
from programs import PATIENCE_SECONDS, SERVER, THRONG, Program, finish, wait_until
from servers import serving, settings, tokens_in, write_secret

SECRET = "correct-horse-battery-staple"
OTHER = "another-long-enough-secret"


def openssl(command):
    return subprocess.run(
        ["openssl", *command.split()], check=True, capture_output=True, text=True
    ).stdout


def shake_hands(server, certificate, name):
    """Returns the certificate that the server showed to a client that called it by this name."""
    context = ssl.create_default_context(cafile=certificate)
    context.set_alpn_protocols(["h2"])
    host, port = server.address.split(":")
    with (
        socket.create_connection((host, port), PATIENCE_SECONDS) as plain,
        context.wrap_socket(plain, server_hostname=name) as secure,
    ):
        return secure.getpeercert()


def client(server, token, scheme="", **variables):
    return Program(THRONG, THRONG_SERVER=scheme + server.address, THRONG_TOKEN=token, **variables)


# `check` applies the same rule as serving, and opens no port.
@pytest.mark.parametrize("host", ["127.0.0.1", "127.8.9.10", "[::1]", "localhost"])
def test_loopback_needs_nothing(host):
    assert settings("--listen", f"{host}:0")["listen"][0] == f"{host}:0"


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]", "192.0.2.1", "127.0.0.1.example.org", "0"])
def test_any_other_address_needs_tls_and_a_token(program, host):
    message = program.refusal("check", "--listen", f"{host}:0")
    assert "--allow-plaintext and --allow-anonymous" in message


def test_each_need_is_met_or_waived_on_its_own(program, credentials):
    check = ("check", "--listen", "0.0.0.0:0")
    tls = ("--tls-cert", credentials / "cert.pem", "--tls-key", credentials / "key.pem")
    token = ("--token-file", credentials / "tokens")
    for given in (tls, ["--allow-plaintext"]):
        assert program.refusal(*check, *given).endswith("add --allow-anonymous\n")
    for given in (token, ["--allow-anonymous"]):
        assert program.refusal(*check, *given).endswith("add --allow-plaintext\n")
    program(*check, *tls, *token)
    waived = program.attempt(*check, *token, "--allow-plaintext")
    assert waived.returncode == 0
    assert "unencrypted" in waived.stderr


def test_an_empty_path_does_not_turn_tokens_off(program):
    assert "--token-file must be a path" in program.refusal("check", "--token-file", "")


def test_the_printed_instructions_connect_a_client(program):
    printed = program("credentials", "my secrets", "--host", "localhost")
    folder = Path("my secrets").resolve()
    assert f"--credentials-dir '{folder}'" in printed
    assert "THRONG_SERVER=tls://localhost:7464" in printed
    full, watch_only = re.findall(r"\b[0-9a-f]{64}\b", printed)

    with serving("--credentials-dir", folder) as server:
        trusting = {"scheme": "tls://", "THRONG_CA": folder / "cert.pem"}
        client(server, full, **trusting)("create", "vicsek", "--name", "a", "--set", "agents=9")
        assert len(client(server, watch_only, **trusting).json("list")) == 1
        assert client(server, watch_only, **trusting).attempt("delete", "a").returncode != 0
        assert client(server, SECRET, **trusting).attempt("list").returncode != 0
        assert server.metrics()["throng_calls_denied_total"].value >= 2
        server.stop()
        assert [it for it in (full, watch_only, SECRET) if it in server.log.read_text()] == []


def test_the_certificate_holds_for_its_names_and_no_other(program):
    hosts = ["*.lab.example.org", "gpu.example.org", "192.0.2.7", "[2001:db8::7]"]
    printed = program("credentials", "secrets", "--days", 40, *(f"--host={it}" for it in hosts))
    assert "tls://gpu.example.org:7464" in printed
    with serving("--credentials-dir", "secrets") as server:
        for name in ["a.lab.example.org", *hosts[1:3], "2001:db8::7", "localhost", "127.0.0.1"]:
            shown = shake_hands(server, "secrets/cert.pem", name)
        with pytest.raises(ssl.SSLCertVerificationError):
            shake_hands(server, "secrets/cert.pem", "example.org")
    start, end = (ssl.cert_time_to_seconds(shown[key]) for key in ("notBefore", "notAfter"))
    assert (end - start) / 86400 == pytest.approx(1 + 40, abs=0.01)
    assert "CA:FALSE" in openssl("x509 -in secrets/cert.pem -noout -text")


def test_secrets_are_private_whatever_the_umask_and_differ_each_time(program, credentials):
    assert program.attempt("credentials", "open", umask=0).returncode == 0
    modes = {
        it.name: stat.S_IMODE(it.stat().st_mode) for it in [Path("open"), *Path().glob("open/*")]
    }
    assert modes == {"open": 0o700, "key.pem": 0o600, "tokens": 0o600, "cert.pem": 0o644}
    assert len({*tokens_in(credentials), *tokens_in(Path("open"))}) == 4


@pytest.mark.parametrize("name", ["cert.pem", "key.pem", "tokens"])
def test_credentials_never_replace_a_file(program, name):
    Path(name).write_text("precious")
    assert f"{name} exists" in program.refusal("credentials", ".")
    assert {it.name: it.read_text() for it in Path().iterdir()} == {name: "precious"}


@pytest.mark.parametrize("host", ["gpu:7464", "tls://gpu", "a,DNS:b", "a b", "", "*"])
def test_a_host_that_is_no_name(program, host):
    assert "--host" in program.refusal("credentials", "secrets", "--host", host)
    assert not Path("secrets").exists()


def test_a_folder_without_credentials_says_how_to_make_them(program):
    assert "throng-server credentials x" in program.refusal("check", "--credentials-dir", "x")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_token_files_as_people_write_them(encoding):
    text = f"{SECRET}#1  # José's\r\n\r\n# Guests\r\n  {OTHER}\tView \r\n{OTHER} view"
    with serving("--token-file", write_secret("tokens", text.encode(encoding))) as server:
        assert server.event("serving")["tokens"] == "2"
        client(server, SECRET + "#1")("create", "vicsek", "--name", "a", "--set", "agents=9")
        assert client(server, OTHER).json("get", "a")["step"] == 0
        assert client(server, OTHER).attempt("delete", "a").returncode != 0


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"{SECRET} veiw", "only `view`"),
        (f"Bearer {SECRET}", "only `view`"),
        (f"{SECRET} view {SECRET}", "only `view`"),
        (" view", "after a token"),
        (f"{SECRET}é", "ASCII"),
        (SECRET * 200, "at most 4096"),
        (f"{OTHER} view", "both with and without"),
    ],
    ids=range(7),
)
def test_a_bad_token_line_is_named_but_never_shown(program, line, reason):
    message = program.refusal("check", "--token-file", write_secret("tokens", f"{OTHER}\n{line}"))
    assert "tokens:2: " in message
    assert reason in message
    assert "horse" not in message
    assert OTHER not in message


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("option", ["--token-file", "--config"])
def test_a_file_that_is_not_utf8_is_refused(program, option, encoding):
    file = write_secret("mine", f"# José's\n{SECRET}\n".encode(encoding))
    message = program.refusal("check", option, file)
    assert "mine: this is not a text file in UTF-8; save it as UTF-8" in message


def test_a_token_given_in_the_wrong_place_is_not_shown(program):
    Path("server.toml").write_text(f'token = "{SECRET}"')
    for arguments in (["--token", SECRET], [f"--token={SECRET}"], ["--config", "server.toml"]):
        assert SECRET not in program.refusal("check", *arguments)


def test_a_token_file_without_tokens_is_refused(program):
    assert "no token" in program.refusal("check", "--token-file", write_secret("tokens", "# none"))


def test_weak_secrets_get_warnings():
    Path("tokens").write_text("hunter2\n")
    Path("tokens").chmod(0o644)
    result = Program(SERVER).attempt("check", "--token-file", "tokens")
    assert result.returncode == 0
    assert "chmod 600" in result.stderr
    assert "guessed" in result.stderr
    assert "hunter2" not in result.stderr


def test_a_chain_from_an_authority_saved_on_windows():
    new_key = "-newkey rsa:2048 -nodes -days 90 -addext keyUsage=digitalSignature,keyCertSign"
    openssl(f"req -x509 {new_key} -subj /CN=root -keyout root.key -out root.pem")
    for name, issuer in [("middle", "root"), ("leaf", "middle")]:
        openssl(
            f"req -x509 {new_key} -subj /CN={name} -addext subjectAltName=DNS:{name}.test "
            f"-CA {issuer}.pem -CAkey {issuer}.key -keyout {name}.key -out {name}.pem"
        )
    both = "".join(Path(name).read_text() for name in ("leaf.key", "leaf.pem", "middle.pem"))
    write_secret("both.pem", both.replace("\n", "\r\n").encode("utf-8-sig"))
    with serving("--tls-cert", "both.pem", "--tls-key", "both.pem") as server:
        assert shake_hands(server, "root.pem", "leaf.test")["issuer"] == (
            (("commonName", "middle"),),
        )


@pytest.mark.parametrize(
    ("make", "certificate", "key", "reason"),
    [
        ("", "key.pem", "cert.pem", "swapped"),
        ("", "cert.pem", "cert.pem", "no whole private key"),
        ("", "cert.pem", "absent.pem", "No such file"),
        ("", "cut.pem", "key.pem", "damaged"),
        ("genpkey -algorithm ed25519 -out x", "cert.pem", "x", "does not belong"),
        ("pkey -in key.pem -aes256 -passout pass:word -out x", "cert.pem", "x", "passphrase"),
        ("x509 -in cert.pem -outform der -out x", "x", "key.pem", "DER"),
        ("x509 -in cert.pem -key key.pem -days 0 -out x", "x", "key.pem", "expired"),
        ("req -x509 -newkey rsa:512 -nodes -subj /CN=a -keyout k -out x", "x", "k", "too small"),
    ],
)
def test_an_unusable_certificate_or_key(program, make, certificate, key, reason):
    program("credentials", ".")
    Path("cut.pem").write_text(Path("cert.pem").read_text()[:300])
    if make:
        openssl(make)
    assert reason in program.refusal("check", "--tls-cert", certificate, "--tls-key", key)


def test_half_of_a_key_pair(program, credentials):
    assert "--tls-key is missing" in program.refusal(
        "check", "--tls-cert", credentials / "cert.pem"
    )


def test_a_certificate_near_its_end_gets_a_warning(program):
    program("credentials", "secrets", "--days", 3)
    result = program.attempt("check", "--credentials-dir", "secrets")
    assert result.returncode == 0
    assert "expires at" in result.stderr


def change(server, action, message):
    """Changes a file, and waits until the server has logged that message once more."""
    before = server.log.read_text().count(message)
    action()
    wait_until(lambda: server.log.read_text().count(message) > before)


def test_tokens_follow_their_file():
    def rewrite(text, message="reloaded the tokens"):
        change(server, lambda: Path(write_secret("draft", text)).replace("tokens"), message)

    def served():
        return [it for it in (SECRET, OTHER) if client(server, it).attempt("list").returncode == 0]

    with serving("--token-file", write_secret("tokens", SECRET)) as server:
        client(server, SECRET)("create", "vicsek", "--name", "a", "--set", "agents=9")
        with client(server, SECRET).background("stats", "a", "--follow") as stream:
            assert stream.stdout.readline()
            rewrite(f"{OTHER} veiw", "keeping the old tokens: tokens:1:")
            assert (served(), stream.poll()) == ([SECRET], None)
            rewrite(OTHER)
            assert "does not accept this token" in finish(stream).stderr
        assert served() == [OTHER]
        change(server, Path("tokens").unlink, "keeping the old tokens: cannot read")
        assert served() == [OTHER]
        rewrite("# All are revoked.")
        assert served() == []
        assert "wants a token" in server.throng.attempt("list").stderr


def test_the_certificate_follows_its_files(program, credentials):
    def shows(folder):
        try:
            return shake_hands(server, f"{folder}/cert.pem", "localhost")
        except ssl.SSLCertVerificationError:
            return None

    shutil.copytree(credentials, "old")
    program("credentials", "new", "--host", "localhost")
    with serving("--credentials-dir", credentials) as server:
        change(server, lambda: shutil.copy("new/cert.pem", credentials), "does not belong")
        assert shows("old")
        change(server, lambda: shutil.copy("new/key.pem", credentials), "reloaded the certificate")
        wait_until(lambda: shows("new"))
        assert not shows("old")
        server.stop()
