"""Who is let in: tokens, Host, Origin, the size of messages, and TLS."""

import hashlib
import hmac
import shutil
import ssl
import struct
from pathlib import Path

import pytest
from gateways import ANY_PORT, request, running_gateway
from grpc import StatusCode
from programs import SERVER, THRONG, Program, assert_mentions, wait_until

GIVEN_TOKEN = "9f2c41d07be35a68c1d4e0f7a2b98356"
# It leads to 127.0.0.1, but is not known by its name to be loopback.
BEYOND_LOOPBACK = ("--listen", "127.1:0")
SWITCHING_PROTOCOLS, FORBIDDEN = 101, 403
POLICY_VIOLATION, MESSAGE_TOO_BIG = 1008, 1009


def refusal(*arguments, **variables):
    return Program(THRONG, **variables).refusal("web", *arguments)


def make_certificate(folder, host):
    Program(SERVER)("credentials", folder, "--host", host)
    return ssl.create_default_context(cafile=f"{folder}/cert.pem")


def announce(channel, size):
    """Sends only the start of a binary message of that size."""
    length = struct.pack("!BH", 0xFE, size) if size < 1 << 16 else struct.pack("!BQ", 0xFF, size)
    channel.connection.sock.sendall(b"\x82" + length + b"mask")


@pytest.mark.parametrize(
    "spoil",
    [lambda _: "", lambda _: GIVEN_TOKEN, lambda it: it[:-1], lambda it: it + ".demo"],
    ids=["none", "wrong", "cut short", "as a signature"],
)
def test_no_call_is_made_without_the_token(server, gateway, spoil):
    with gateway.stranger() as channel:
        deletion = request("DeleteSimulation", name="demo")
        channel.begin(
            token=spoil(gateway.token), method="DeleteSimulation", message=deletion, last=True
        )
        assert channel.outcome(0).code == StatusCode.UNAUTHENTICATED
        assert channel.close_code() == POLICY_VIOLATION
    assert server.throng.json("get", "demo")["name"] == "demo"


def test_what_is_not_a_request_closes_the_channel(gateway):
    for send in (lambda it: it.send("text"), lambda it: it.send_binary(b"\xff")):
        with gateway.channel() as channel:
            send(channel.connection)
            assert channel.outcome(0).code == StatusCode.INVALID_ARGUMENT
            assert channel.close_code() == POLICY_VIOLATION


def test_an_oversized_message_is_refused_before_it_is_read(gateway, owner):
    for opened, size in [
        (gateway.stranger(), 17 << 10),
        (gateway.channel(owner.share("demo")), 17 << 10),
        (gateway.channel(), (4 << 20) + 2048),
    ]:
        with opened as channel:
            announce(channel, size)
            assert channel.close_code() == MESSAGE_TOO_BIG


def test_the_largest_message_that_grpc_takes_gets_through(owner):
    message = request("ParseScene", data=b"#" * ((4 << 20) - 5))
    assert len(message) == 4 << 20
    assert_mentions(owner.attempt_bytes("ParseScene", message).reason, str((4 << 20) - 5))


def test_the_socket_is_only_for_the_gateways_own_page(gateway):
    assert gateway.upgrade(Origin=gateway.origin) == SWITCHING_PROTOCOLS
    assert gateway.upgrade() == FORBIDDEN
    for origin in ("null", "http://evil.example", "http://127.0.0.1:1", gateway.origin + ".evil"):
        assert gateway.upgrade(Origin=origin) == FORBIDDEN
        assert gateway.get(Origin=origin).status == FORBIDDEN


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:9", "[::1]:7466", "localhost"])
def test_a_tunnel_may_bring_any_loopback_name(gateway, host):
    assert gateway.get(Host=host).status == 200
    assert gateway.upgrade(Host=host, Origin=f"http://{host}") == SWITCHING_PROTOCOLS


@pytest.mark.parametrize(
    "host",
    ["evil.example:7466", "127.0.0.1.evil.example", "localhost@evil", "192.0.2.7", "", "a" * 30000],
    ids=lambda host: host[:24],
)
def test_another_name_is_refused_except_by_the_probe(gateway, host):
    assert gateway.get(Host=host).status == FORBIDDEN
    assert gateway.upgrade(Host=host, Origin=f"http://{host}"[:100]) == FORBIDDEN
    assert gateway.get("/healthz", Host=host).body == b"ok\n"


def test_a_public_url_is_the_link_and_is_let_in(server):
    url = "https://Hub.example:443/user/x/proxy/7466"
    with running_gateway(server.address, "--public-url", url) as gateway:
        assert gateway.url == f"https://hub.example/user/x/proxy/7466/#token={gateway.token}"
        # Some proxies pass the Host on, and others replace it.
        for host in ("hub.example", gateway.address):
            assert gateway.upgrade(Host=host, Origin="https://hub.example") == SWITCHING_PROTOCOLS
            assert gateway.upgrade(Host=host, Origin="https://hub.example:8443") == FORBIDDEN
        assert gateway.get(Host="evil.example").status == FORBIDDEN
    assert_mentions(refusal(*ANY_PORT, "--public-url", "hub.example"), "--public-url", "://")


def test_a_given_token_is_used_and_never_printed(server):
    Path("token").write_text(f"# For browsers\n{GIVEN_TOKEN}\n")
    signature = hmac.new(GIVEN_TOKEN.encode(), b"watch demo", hashlib.sha256).hexdigest()[:32]
    for started in (
        running_gateway(server.address, "--web-token-file", "token"),
        running_gateway(server.address, THRONG_WEB_TOKEN=GIVEN_TOKEN),
    ):
        with started as gateway, gateway.channel(GIVEN_TOKEN) as owner:
            assert gateway.url == f"{gateway.origin}/"
            # So a watch-only link outlasts a restart.
            assert owner.share("demo") == f"{signature}.demo"
            assert gateway.stop() == ""


def test_each_start_has_a_new_token(server, gateway):
    with running_gateway(server.address) as second:
        assert len(bytes.fromhex(second.token)) == 16
        assert second.token != gateway.token


@pytest.mark.parametrize("token", ["hunter2", "ab" * 20, GIVEN_TOKEN + "&x"])
def test_an_unfit_token_is_refused(token):
    message = refusal(*ANY_PORT, THRONG_WEB_TOKEN=token)
    assert_mentions(message, "THRONG_WEB_TOKEN")
    assert token not in message


def test_beyond_loopback_it_wants_tls_or_leave_to_do_without(server):
    assert_mentions(refusal("--listen", "0.0.0.0:0"), "--tls-cert", "--allow-plaintext")
    with running_gateway(server.address, *BEYOND_LOOPBACK, "--allow-plaintext") as gateway:
        assert gateway.get(Host="192.0.2.7:7466").status == 200
        assert gateway.get(Host="evil.example").status == FORBIDDEN
        assert_mentions(gateway.stop(), "unencrypted")


def test_it_serves_tls_and_takes_up_a_renewed_certificate(server):
    def answers():
        try:
            return gateway.get(Host="second.example").status == 200
        except ssl.SSLCertVerificationError:
            return False

    first = make_certificate("first", "first.example")
    second = make_certificate("second", "second.example")
    files = ("--tls-cert", "first/cert.pem", "--tls-key", "first/key.pem")
    with (
        running_gateway(server.address, *BEYOND_LOOPBACK, *files, tls=first) as gateway,
        gateway.channel() as owner,
    ):
        assert gateway.url.startswith("https://")
        assert gateway.get(Host="first.example").status == 200
        assert gateway.get(Host="second.example").status == FORBIDDEN
        assert gateway.upgrade(Origin=f"http://{gateway.address}") == FORBIDDEN
        shutil.copytree("second", "first", dirs_exist_ok=True)
        gateway.tls = second
        wait_until(answers)
        assert owner.await_news(owner.watch("demo"), "frame").strips


def test_unusable_tls_files_are_named():
    make_certificate("one", "one.example")
    make_certificate("two", "two.example")
    for certificate, key, words in [
        ("one/cert.pem", "two/key.pem", "two/key.pem does not hold the key"),
        ("one/key.pem", "one/key.pem", "one/key.pem holds no usable certificate"),
        ("missing.pem", "one/key.pem", "missing.pem"),
    ]:
        assert_mentions(refusal(*ANY_PORT, "--tls-cert", certificate, "--tls-key", key), words)
    assert_mentions(refusal(*ANY_PORT, "--tls-cert", "one/cert.pem"), "--tls-key is missing")
