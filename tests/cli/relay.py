"""A link to a server on loopback that breaks when a test wants it to."""

import contextlib
import math
import socket
import threading


class Relay:
    """Cuts its first connections, each after one of `budgets` bytes from the server.

    The server is not told, as when a cable is pulled, so it goes on with what it was asked.
    """

    def __init__(self, server_address, budgets=()):
        self._server = ("127.0.0.1", int(server_address.split(":")[1]))
        self._budgets = iter(budgets)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._near, self._far = [], []
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.cuts = 0
        # While set, all that is sent is lost, and neither end is told.
        self.silent = False
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def cut(self):
        for near in self._near:
            _hang_up(near)

    def close(self):
        for each in (self._listener, *self._near, *self._far):
            _hang_up(each)
            each.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(self._server)
                self._near.append(near)
                self._far.append(far)
                for end in (near, far):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for way in ((near, far, math.inf), (far, near, next(self._budgets, math.inf))):
                    threading.Thread(target=self._carry, args=way, daemon=True).start()

    def _carry(self, source, sink, budget):
        with contextlib.suppress(OSError):
            while data := source.recv(min(1 << 16, budget)):
                if not self.silent:
                    sink.sendall(data)
                budget -= len(data)
                if budget == 0:
                    self.cuts += 1
                    _hang_up(sink)
                    return


def _hang_up(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
