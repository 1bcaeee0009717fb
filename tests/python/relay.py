"""A link to a server that a test can cut."""

import contextlib
import selectors
import socket
import threading


class Relay:
    """Passes connections on to a server. What is on its way when the link is cut gets lost."""

    def __init__(self, target):
        self.lead_to(target)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.down = False
        self.cuts = 0
        self._cut_at = None
        self._closed = False
        self._thread = threading.Thread(target=self._serve)

    def lead_to(self, target):
        """Sets the server of the connections that are made from here on."""
        host, _, port = target.rpartition(":")
        self._target = (host, int(port))

    def cut_at(self, mark, *, skip=0, times=1, for_good=False):
        """Cuts the link in place of passing on an answer that holds these bytes.

        Before each cut, `skip` of them are let through.
        """
        self._skip, self._seen, self._times, self._for_good = skip, 0, times, for_good
        self._cut_at = mark

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closed = True
        self._thread.join()
        self._listener.close()

    def _serve(self):
        with selectors.DefaultSelector() as self._selector:
            self._selector.register(self._listener, selectors.EVENT_READ)
            while not self._closed:
                if self.down:
                    self._hang_up()
                for key, _ in self._selector.select(0.02)[:1]:
                    self._pass_on(key.fileobj, *key.data) if key.data else self._accept()
            self._hang_up()

    def _accept(self):
        near = self._listener.accept()[0]
        if self.down:
            near.close()
            return
        far = socket.create_connection(self._target)
        for end, other in ((near, far), (far, near)):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._selector.register(end, selectors.EVENT_READ, (other, end is far))

    def _pass_on(self, source, sink, is_answer):
        with contextlib.suppress(OSError):
            if data := source.recv(4096):
                self._hang_up() if is_answer and self._strikes(data) else sink.sendall(data)
                return
        self._hang_up([source, sink])

    def _strikes(self, data):
        if self._cut_at is None:
            return False
        self._seen += data.count(self._cut_at)
        if self._seen <= self._skip:
            return False
        self.cuts, self._seen, self._times = self.cuts + 1, 0, self._times - 1
        self.down = self._for_good
        if self._times == 0:
            self._cut_at = None
        return True

    def _hang_up(self, ends=None):
        everyone = [key.fileobj for key in self._selector.get_map().values() if key.data]
        for end in ends or everyone:
            self._selector.unregister(end)
            end.close()
