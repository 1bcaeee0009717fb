"""A port on loopback that only this process can use.

Every account of a machine can connect to a port, and Python on Windows has no Unix sockets. So the
port is an HTTP proxy with a password that never leaves this process, which gRPC knows how to use.
"""

import base64
import contextlib
import http.server
import secrets
import socket
import socketserver
import threading
from collections.abc import Callable
from http import HTTPStatus

_SECONDS_TO_GIVE_PASSWORD = 10


class Gate(socketserver.ThreadingTCPServer):
    """Calls `serve`, on a thread of its own, with each connection that has given the password."""

    daemon_threads = True
    # How soon it notices `close`.
    timeout = 0.5

    def __init__(self, serve: Callable[[socket.socket], None]) -> None:
        super().__init__(("127.0.0.1", 0), _Visit)
        credentials = f"throng:{secrets.token_hex(16)}"
        self.url = f"http://{credentials}@127.0.0.1:{self.server_address[1]}"
        self.authorization = b"Basic " + base64.b64encode(credentials.encode())
        self.serve = serve
        self._closed = False
        threading.Thread(target=self._accept, name="throng-gate", daemon=True).start()

    def close(self) -> None:
        """It waits for nothing, since the garbage collector may call it on any thread."""
        self._closed = True

    def _accept(self) -> None:
        with self:
            while not self._closed:
                self.handle_request()


class _Visit(http.server.BaseHTTPRequestHandler):
    server: Gate
    timeout = _SECONDS_TO_GIVE_PASSWORD
    disable_nagle_algorithm = True
    # What follows the request must stay in the socket.
    rbufsize = 0

    def handle(self) -> None:
        with contextlib.suppress(OSError):
            self.handle_one_request()

    def do_CONNECT(self) -> None:
        given = str(self.headers.get("Proxy-Authorization")).encode()
        if not secrets.compare_digest(given, self.server.authorization):
            self.send_error(HTTPStatus.PROXY_AUTHENTICATION_REQUIRED)
            return
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        self.connection.settimeout(None)
        self.server.serve(self.connection)

    def log_message(self, *_: object) -> None:
        """Strangers must not write on the user's terminal."""
