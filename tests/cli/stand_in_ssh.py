"""Does for `ssh -N -L ... -- HOST` what ssh would, on this machine. It notes how it was called."""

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


def main(arguments):
    Path("ssh.json").write_text(json.dumps({"pid": os.getpid(), "arguments": arguments}))
    if arguments[-1].startswith("stranger@"):
        print(f"{arguments[-1]}: Permission denied (publickey).", file=sys.stderr)
        sys.exit(255)
    path, _, remote_port = arguments[arguments.index("-L") + 1].split(":")
    listener = socket.create_server(path, family=socket.AF_UNIX)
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
    main(sys.argv[1:])
