"""A slow link with deep buffers, as an ssh tunnel is, which all its connections share."""

import contextlib
import queue
import socket
import threading
import time


class Lane:
    """One direction. It takes whatever it is sent, and delivers that in order at its rate."""

    def __init__(self, rate):
        self.taken = self.delivered = 0
        # The most bytes that a frame or a control could have had to wait behind.
        self.longest_queue = 0
        self._rate = rate
        self._lock = threading.Lock()
        self._queue = queue.SimpleQueue()

    def take(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 14):
                with self._lock:
                    self.taken += len(data)
                    self.longest_queue = max(self.longest_queue, self.taken - self.delivered)
                self._queue.put((target, data))

    def deliver(self):
        while item := self._queue.get():
            target, data = item
            time.sleep(len(data) / self._rate)
            with self._lock:
                self.delivered += len(data)
            with contextlib.suppress(OSError):
                target.sendall(data)

    def close(self):
        self._queue.put(None)


class NarrowLink:
    def __init__(self, address, rate):
        self.up, self.down = Lane(rate), Lane(rate)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets = [self._listener]
        self._threads = []
        self._start(self._accept, address.split(":"))
        self._start(self.up.deliver)
        self._start(self.down.deliver)

    def close(self):
        self.up.close()
        self.down.close()
        for each in self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        for thread in self._threads:
            thread.join()
        for each in self._sockets:
            each.close()

    def _start(self, work, *arguments):
        thread = threading.Thread(target=work, args=arguments, daemon=True)
        self._threads.append(thread)
        thread.start()

    def _accept(self, server):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(server)
                self._sockets += [near, far]
                for each in (near, far):
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._start(self.up.take, near, far)
                self._start(self.down.take, far, near)
