"""One run of the system's ssh, which carries one connection on its standard input and output.

It ends when that input closes, which the kernel sees to however this process dies.
"""

import contextlib
import io
import signal
import socket
import subprocess
import sys
import threading

from throng.endpoint import SshRoute
from throng.errors import UnavailableError
from throng.programs import find_program

_OPTIONS = (
    "ClearAllForwardings=yes",
    # A master connection of the user's would be made to outlive this ssh.
    "ControlPath=none",
    "ServerAliveInterval=15",
    # Only at this level does ssh say that it has logged in.
    "LogLevel=VERBOSE",
)
_LOGGED_IN = "Authenticated to "
_CHATTER = ("Authenticated ", "Transferred: ", "Bytes per second: ")
_NO_SERVER = "stdio forwarding failed"
_REFUSALS = ("Permission denied", "Host key verification failed", "authentication failures")
# What ssh goes on to say when a jump host has refused it.
_ECHOES = ("kex_exchange_identification", "Connection closed by ")

_PIECE_BYTES = 64 << 10
# On Windows, Ctrl-C takes effect only between two waits.
_POLL_SECONDS = 0.02

# Ctrl-C and other signals to the whole job must spare ssh, through which the client has yet to
# fetch its partial work. But it must keep the terminal, to ask for a passphrase.
if sys.platform == "win32":
    _LAUNCHER: tuple[str, ...] = ()
    _CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP
    _STOP = signal.SIGTERM
else:
    _LAUNCHER = ("/bin/sh", "-c", "trap '' INT QUIT HUP TERM; exec \"$@\"", "sh")
    _CREATION_FLAGS = 0
    # On this one too, ssh restores the terminal before it ends.
    _STOP = signal.SIGALRM


class SshLogin:
    """Logs in, and connects to `target` as seen from the far machine."""

    def __init__(self, route: SshRoute, target: str, *more_options: str) -> None:
        command = [*_ssh(), "-W", target, *(f"-o{it}" for it in (*_OPTIONS, *more_options))]
        if route.port:
            command += ["-p", str(route.port)]
        self._destination = route.destination
        self._process = subprocess.Popen(
            [*_LAUNCHER, *command, "--", route.destination],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            creationflags=_CREATION_FLAGS,
        )
        self._logged_in = threading.Event()
        self._last_words = ""
        # Whoever takes it has the pipes, and closes them.
        self._pipes = threading.Lock()
        self._reader = threading.Thread(target=self._read_messages, daemon=True)
        self._reader.start()

    @property
    def ended(self) -> bool:
        return self._process.poll() is not None

    @property
    def refused(self) -> bool:
        return any(refusal in self._last_words for refusal in _REFUSALS)

    @property
    def found_no_server(self) -> bool:
        return _NO_SERVER in self._last_words

    @property
    def failure(self) -> str:
        reason = self._last_words or f"exit status {self._process.returncode}"
        return f"ssh to {self._destination} failed: {reason}"

    def wait(self) -> bool:
        """Returns whether it logged in. There is no time limit: ssh may be waiting for its user."""
        try:
            while not self._logged_in.wait(_POLL_SECONDS):
                if self.ended:
                    self._reader.join(timeout=1)
                    break
        except BaseException:
            self.end()
            raise
        return self._logged_in.is_set()

    def carry(self, near: socket.socket) -> None:
        """Passes bytes both ways until either end closes. Only one connection ever gets through."""
        if not self._logged_in.is_set() or not self._pipes.acquire(blocking=False):
            return
        assert self._process.stdin
        answers = threading.Thread(target=self._pass_answers, args=[near], daemon=True)
        answers.start()
        with contextlib.suppress(OSError), self._process.stdin as far:
            while data := near.recv(_PIECE_BYTES):
                far.write(data)
                far.flush()
        self.end()
        answers.join()

    def end(self) -> None:
        self._process.send_signal(_STOP)
        try:
            self._process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            self._process.kill()
        if self._pipes.acquire(blocking=False):
            for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                pipe.close()

    def _pass_answers(self, near: socket.socket) -> None:
        assert isinstance(self._process.stdout, io.BufferedReader)
        with contextlib.suppress(OSError), self._process.stdout as far:
            while data := far.read1(_PIECE_BYTES):
                near.sendall(data)
            near.shutdown(socket.SHUT_RDWR)

    def _read_messages(self) -> None:
        assert self._process.stderr
        with io.TextIOWrapper(self._process.stderr, "utf-8", "replace") as messages:
            for line in messages:
                if line.startswith(_LOGGED_IN):
                    self._logged_in.set()
                if line.startswith(_CHATTER):
                    continue
                if not (self.refused and line.startswith(_ECHOES)):
                    self._last_words = line.strip() or self._last_words
                print(line, end="", file=sys.stderr)


def _ssh() -> list[str]:
    if not (program := find_program("ssh")):
        raise UnavailableError("an ssh:// address needs the program ssh, which is not on PATH")
    return [str(program)]
