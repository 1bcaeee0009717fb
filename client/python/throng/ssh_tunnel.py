"""A forward through the system's ssh, which ends with this process however that dies."""

import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from throng.endpoint import SshRoute
from throng.errors import UnavailableError

# Runs ssh until standard input closes, which the kernel does when the client dies. Ctrl-C is meant
# for a call and not for the tunnel, but ssh must stay in the terminal's foreground to ask for a
# passphrase, so the signal is ignored instead.
_WATCHDOG = """
trap '' INT QUIT
folder=$1; shift
exec 3<&0
"$@" </dev/null 3<&- & tunnel=$!
(trap '' HUP; read -r _; kill $tunnel; rm -rf "$folder") <&3 >/dev/null 2>&1 &
wait $tunnel
"""


class SshTunnel:
    """Its near end is a socket in a private folder, so no other user of this machine can use it."""

    def __init__(self, route: SshRoute, target: str) -> None:
        if not shutil.which("ssh"):
            raise UnavailableError("an ssh:// address needs the program ssh, which is not on PATH")
        self._folder = Path(tempfile.mkdtemp(prefix="throng-ssh-"))
        socket = self._folder / "socket"
        self.target = f"unix:{socket}"
        # A shared master connection would keep the forward after this ssh has gone.
        options = ["ExitOnForwardFailure=yes", "ControlPath=none", "ServerAliveInterval=15"]
        command = ["ssh", "-N", *(f"-o{option}" for option in options), "-L", f"{socket}:{target}"]
        if route.port:
            command += ["-p", str(route.port)]
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "sh", self._folder, *command, "--", route.destination],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        self._last_words = ""
        self._relay = threading.Thread(target=self._relay_messages, daemon=True)
        self._relay.start()
        try:
            self._await(socket, route)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        try:
            self._process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            # A forked child still holds the pipe, and the tunnel will end with that.
            return
        shutil.rmtree(self._folder, ignore_errors=True)

    def _await(self, socket: Path, route: SshRoute) -> None:
        """There is no time limit, because ssh may be waiting for its user."""
        while not socket.exists():
            if self._process.poll() is not None:
                self._relay.join(timeout=1)
                reason = self._last_words or f"exit status {self._process.returncode}"
                raise UnavailableError(f"ssh to {route.destination} failed: {reason}")
            time.sleep(0.02)

    def _relay_messages(self) -> None:
        assert self._process.stderr
        with self._process.stderr as messages:
            for line in messages:
                self._last_words = line.strip() or self._last_words
                print(line, end="", file=sys.stderr)
