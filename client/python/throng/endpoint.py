"""Where a server is, and how to be let in."""

import os
import re
from dataclasses import dataclass, field

from throng.errors import InvalidInputError
from throng.files import PathLike, as_path, decode_text

DEFAULT_PORT = 7464
DEFAULT_ADDRESS = f"127.0.0.1:{DEFAULT_PORT}"

# Neither a user nor a host may start with '-', or ssh would take it for an option.
_ADDRESS = re.compile(
    r"""(?:(?P<scheme>tls|ssh)://)?
        (?:(?P<user>\w[\w.@+-]*)@)?
        (?P<host>\w[\w.-]*|\[[0-9a-f:.]+(?:%\w+)?\])
        (?::(?P<port>\d{1,5}))?
        (?:/(?P<server_port>\d{1,5})?)?""",
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
# Anything that is not quite an address, such as 127.0.0.256, would be looked up as a name.
_LOOPBACK = re.compile(
    r"localhost|::1|(0{1,4}:){7}0{0,3}1|127(\.(25[0-5]|(2[0-4]|1\d|[1-9])?\d)){3}", re.IGNORECASE
)
_MOST_TOKEN_BYTES = 1 << 20
_MOST_CERTIFICATE_BYTES = 16 << 20


@dataclass(frozen=True)
class SshRoute:
    """A machine to log in to, as "[user@]host", and its SSH port unless that is the usual one."""

    destination: str
    port: int | None


@dataclass(frozen=True)
class Endpoint:
    """A server. With `ssh`, its `target` is as seen from the machine at the far end."""

    address: str
    target: str
    tls: bool = False
    ssh: SshRoute | None = None
    trusted_pem: bytes | None = field(default=None, repr=False)
    token: str = field(default="", repr=False)

    def exposes_token(self) -> bool:
        """Whether a token would cross a network unencrypted."""
        host = self.target.rpartition(":")[0].strip("[]")
        return bool(self.token) and not self.tls and not _LOOPBACK.fullmatch(host)


def find_endpoint(
    address: str | None, token: str | None, token_file: PathLike | None, ca: PathLike | None
) -> Endpoint:
    """Reads an address and credentials. The environment supplies those that are None."""
    address = (address or os.environ.get("THRONG_SERVER") or DEFAULT_ADDRESS).strip()
    token = _choose_token(token, token_file)
    ca = os.environ.get("THRONG_CA") if ca is None else ca

    parts = _ADDRESS.fullmatch(address)
    scheme = (parts["scheme"] or "").lower() if parts else ""
    if not parts or (
        scheme != "ssh" and (parts["user"] or parts["server_port"] or not parts["port"])
    ):
        raise InvalidInputError(
            f"{address!r:.80} is not an address: write HOST:PORT, tls://HOST:PORT "
            "or ssh://[USER@]HOST[:SSH_PORT][/SERVER_PORT]"
        )
    port, server_port = _port(parts["port"]), _port(parts["server_port"])
    ssh = None
    target = f"{parts['host']}:{port}"
    if scheme == "ssh":
        user = f"{parts['user']}@" if parts["user"] else ""
        ssh = SshRoute(user + parts["host"].strip("[]"), port)
        target = f"127.0.0.1:{server_port or DEFAULT_PORT}"
    pem = _read_certificates(ca) if ca else None
    return Endpoint(address, target, scheme == "tls" or pem is not None, ssh, pem, token)


def refuse_exposed_token(endpoint: Endpoint, *, allowed: bool) -> None:
    allowed = allowed or os.environ.get("THRONG_ALLOW_UNENCRYPTED_TOKEN") == "1"
    if endpoint.exposes_token() and not allowed:
        raise InvalidInputError(
            f"the token would travel to {endpoint.address} unencrypted; use tls:// or ssh://, or "
            "allow it with allow_unencrypted_token=True, --allow-unencrypted-token or "
            "THRONG_ALLOW_UNENCRYPTED_TOKEN=1"
        )


def _choose_token(token: str | None, file: PathLike | None) -> str:
    """Takes the first word that is not in a comment, so that the server's own file will do."""
    if token is not None:
        origin, data = "the argument `token`", os.fsencode(token)
    elif file is not None:
        origin, data = os.fspath(file), _read(file, _MOST_TOKEN_BYTES)
    else:
        origin, data = "THRONG_TOKEN", os.fsencode(os.environ.get("THRONG_TOKEN", ""))
    found = re.search(r"^[^\S\n]*([^\s#]\S*)", decode_text(data, origin), re.MULTILINE | re.ASCII)
    if not found and (data or file is not None):
        raise InvalidInputError(f"{origin} holds no token")
    # No message may quote the text.
    if found and not re.fullmatch(r"[!-~]+", found[1]):
        raise InvalidInputError("the token is not plain ASCII text")
    return found[1] if found else ""


def _port(text: str | None) -> int | None:
    if text is not None and not 0 < int(text) < 2**16:
        raise InvalidInputError(f"a port is a number from 1 to 65535, not {text}")
    return None if text is None else int(text)


def _read_certificates(path: PathLike) -> bytes:
    data = _read(path, _MOST_CERTIFICATE_BYTES)
    if b"-----BEGIN CERTIFICATE-----" not in data:
        raise InvalidInputError(
            f"{os.fspath(path)} holds no PEM certificate; if it should, save it as UTF-8"
        )
    return decode_text(data, path).encode()


def _read(path: PathLike, limit: int) -> bytes:
    with as_path(path).open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InvalidInputError(f"{os.fspath(path)} is longer than the limit of {limit} bytes")
    return data
