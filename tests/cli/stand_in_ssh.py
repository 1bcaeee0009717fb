"""Does what `ssh -N -S CONTROL` and then `ssh -S CONTROL -O forward` would, on this machine.

The first notes how it was called.
"""

import contextlib
import json
import os
import socket
import sys
import threading
from pathlib import Path


def relay(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def after(option, arguments):
    return arguments[arguments.index(option) + 1]


def ask_for_forward(arguments):
    with socket.socket(socket.AF_UNIX) as master:
        master.connect(after("-S", arguments))
        master.sendall(f"{after('-L', arguments)}\n".encode())
        assert master.recv(1)


def log_in(arguments):
    Path("ssh.json").write_text(json.dumps({"pid": os.getpid(), "arguments": arguments}))
    if arguments[-1].startswith("stranger@"):
        print(f"{arguments[-1]}: Permission denied (publickey).", file=sys.stderr)
        sys.exit(255)
    # The name must not appear before the socket listens.
    control = socket.create_server(after("-S", arguments) + ".new", family=socket.AF_UNIX)
    Path(control.getsockname()).rename(after("-S", arguments))
    asker, _ = control.accept()
    path, _, remote_port = asker.makefile().readline().split(":")
    listener = socket.create_server(path, family=socket.AF_UNIX)
    asker.sendall(b"\n")
    while True:
        near, _ = listener.accept()
        try:
            far = socket.create_connection(("127.0.0.1", int(remote_port)))
        except OSError:
            print("channel 1: open failed: connect failed: Connection refused", file=sys.stderr)
            near.close()
            continue
        for ends in ((near, far), (far, near)):
            threading.Thread(target=relay, args=ends, daemon=True).start()


if __name__ == "__main__":
    (ask_for_forward if "-O" in sys.argv else log_in)(sys.argv[1:])
