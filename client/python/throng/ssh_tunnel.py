"""A way to a server through the system's ssh, which is opened again when it is lost."""

import contextlib
import threading
import time

from throng.endpoint import SshRoute
from throng.errors import AccessError, UnavailableError
from throng.gate import Gate
from throng.ssh_login import SshLogin

# Hosts ban those who knock too often.
_SECONDS_BETWEEN_LOGINS = 5
# An idle client may look for a stopped server for days.
_SECONDS_BETWEEN_IDLE_LOOKS = 60


class SshTunnel:
    """Its near end is the HTTP proxy at `proxy`, which no other process can use."""

    def __init__(self, route: SshRoute, target: str) -> None:
        self._route = route
        self._target = target
        self._lock = threading.Lock()
        self._closed = False
        self._last_try = -float("inf")
        self._login = SshLogin(route, target)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self._login.end)
            if not self._login.wait():
                raise UnavailableError(self._login.failure)
            self._gate = Gate(lambda connection: self._login.carry(connection))
            on_failure.pop_all()
        self.proxy = self._gate.url

    def reopen(self, *, may_ask: bool) -> None:
        """Logs in again if ssh has ended, as it does when its link or its server is lost.

        Raises AccessError if the login is refused, for then waiting will not help.
        """
        with self._lock:
            if self._closed or not self._login.ended or not self._is_time(may_ask=may_ask):
                return
            self._last_try = time.monotonic()
            self._login.end()
            options = ["ConnectTimeout=10", *([] if may_ask else ["BatchMode=yes"])]
            login = self._login = SshLogin(self._route, self._target, *options)
        # `close` takes no lock, since the garbage collector may call it on any thread.
        if self._closed:
            login.end()
        elif not login.wait() and may_ask and login.refused:
            raise AccessError(login.failure)

    def close(self) -> None:
        self._closed = True
        self._gate.close()
        self._login.end()

    def _is_time(self, *, may_ask: bool) -> bool:
        waited = time.monotonic() - self._last_try
        if may_ask:
            return waited >= _SECONDS_BETWEEN_LOGINS
        if self._login.found_no_server:
            return waited >= _SECONDS_BETWEEN_IDLE_LOOKS
        return waited >= _SECONDS_BETWEEN_LOGINS and not self._login.refused
