"""A forward through the system's ssh, which ends with this process however that dies.

ssh can leave out the forwards of the user's config only by leaving out those of its command line
too. So one ssh logs in with none, and a second asks it for ours through a control socket.
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from throng.endpoint import SshRoute
from throng.errors import AccessError, UnavailableError

# Runs ssh until standard input closes, which the kernel does when the client dies. Signals to the
# client's group must spare the tunnel, through which the client has yet to fetch its partial work.
# But ssh must stay in the terminal's foreground to ask for a passphrase, so they are ignored
# instead. That leaves SIGALRM, on which ssh too restores the terminal before it ends. A line of
# input says that ssh has ended, and that the folder is still needed.
_WATCHDOG = """
trap '' INT QUIT HUP TERM
folder=$1; shift
exec 3<&0
"$@" </dev/null 3<&- & tunnel=$!
(read -r _ || { kill -s ALRM $tunnel; rm -rf "$folder"; }) <&3 >/dev/null 2>&1 &
wait $tunnel 2>/dev/null
"""

# Hosts ban those who knock too often.
_SECONDS_BETWEEN_LOGINS = 5
_REFUSALS = ("Permission denied", "Host key verification failed", "authentication failures")
# What ssh goes on to say when a jump host has refused it.
_ECHOES = ("kex_exchange_identification", "Connection closed by UNKNOWN")


def _make_folder() -> Path:
    """Only this account can open it, and ssh and gRPC take its path as it is."""
    # A socket's path must fit into 104 bytes on macOS, and ssh adds 17 to the control socket's.
    parents = (tempfile.gettempdir(), os.environ.get("XDG_RUNTIME_DIR", ""), "/tmp")
    plain = (it for it in parents if re.fullmatch(r"/[\w/.-]{,57}", it, re.ASCII))
    parent = next((it for it in plain if os.access(it, os.W_OK)), None)
    return Path(tempfile.mkdtemp(prefix="throng-ssh-", dir=parent))


class SshTunnel:
    """Its near end is a socket in a private folder, so no other user of this machine can use it."""

    def __init__(self, route: SshRoute, target: str) -> None:
        if os.name != "posix":
            raise UnavailableError(
                "an ssh:// address needs Unix sockets, to keep other accounts out of the tunnel; "
                "on Windows, use tls:// or run Python in WSL"
            )
        if not shutil.which("ssh"):
            raise UnavailableError("an ssh:// address needs the program ssh, which is not on PATH")
        self._route = route
        self._folder = _make_folder()
        self._control = self._folder / "control"
        self._socket = self._folder / "socket"
        self._forward = f"{self._socket}:{target}"
        self.target = f"unix:{self._socket}"
        self._lock = threading.Lock()
        self._closed = False
        self._next_login = 0.0
        self._start()
        try:
            if not self._await():
                raise UnavailableError(self._failure())
        except BaseException:
            self.close()
            raise

    def reopen(self, *, may_ask: bool) -> None:
        """Starts ssh again if it has ended, as it does when its link is lost.

        Raises AccessError if the login is refused, for then waiting will not help.
        """
        with self._lock:
            if self._closed:
                return
            if self._process.poll() is None:
                # Ctrl-C may have come between the login and the forward.
                if self._control.exists() and not self._socket.exists():
                    self._add_forward()
                return
            if not may_ask and self._refused():
                return
            if time.monotonic() < self._next_login:
                return
            self._next_login = time.monotonic() + _SECONDS_BETWEEN_LOGINS
            self._dismiss_watchdog()
            # The folder stays, or another account could make one of its name.
            self._control.unlink(missing_ok=True)
            self._socket.unlink(missing_ok=True)
            self._start("ConnectTimeout=10", *([] if may_ask else ["BatchMode=yes"]))
            if not self._await() and may_ask and self._refused():
                raise AccessError(self._failure())

    def close(self) -> None:
        self._closed = True
        self._dismiss_watchdog()
        try:
            self._process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            # A forked child still holds the pipe, and the tunnel will end with that.
            return
        shutil.rmtree(self._folder, ignore_errors=True)

    def _start(self, *more_options: str) -> None:
        # The user's own master connection, or one that persists, would keep the forward after this
        # ssh has gone.
        options = ["ClearAllForwardings=yes", "ControlMaster=yes", "ControlPersist=no"]
        options += ["ServerAliveInterval=15", *more_options]
        command = ["ssh", "-N", "-S", str(self._control), *(f"-o{it}" for it in options)]
        if self._route.port:
            command += ["-p", str(self._route.port)]
        command += ["--", self._route.destination]
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "sh", self._folder, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        self._last_words = ""
        self._relay = threading.Thread(target=self._relay_messages, daemon=True)
        self._relay.start()

    def _dismiss_watchdog(self) -> None:
        orders = self._process.stdin
        assert orders
        with contextlib.suppress(OSError, ValueError), orders:
            if self._process.poll() is not None:
                orders.write("\n")

    def _await(self) -> bool:
        """Returns whether it opened. There is no time limit: ssh may be waiting for its user."""
        while not self._control.exists():
            if self._process.poll() is not None:
                self._relay.join(timeout=1)
                return False
            time.sleep(0.02)
        return self._add_forward()

    def _add_forward(self) -> bool:
        # It reads no config, or it would ask for those forwards as well.
        command = ["ssh", "-F", os.devnull, "-S", str(self._control), "-O", "forward"]
        result = subprocess.run(
            [*command, "-L", self._forward, "--", self._route.destination],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            check=False,
        )
        if result.returncode:
            reason = result.stderr.strip().partition("\n")[0]
            self._last_words = reason or f"exit status {result.returncode}"
        return not result.returncode

    def _refused(self) -> bool:
        return any(refusal in self._last_words for refusal in _REFUSALS)

    def _failure(self) -> str:
        reason = self._last_words or f"exit status {self._process.returncode}"
        return f"ssh to {self._route.destination} failed: {reason}"

    def _relay_messages(self) -> None:
        assert self._process.stderr
        with self._process.stderr as messages:
            for line in messages:
                if not (self._refused() and line.startswith(_ECHOES)):
                    self._last_words = line.strip() or self._last_words
                print(line, end="", file=sys.stderr)
