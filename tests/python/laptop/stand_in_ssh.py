"""Does what `ssh -W 127.0.0.1:PORT` would, on this machine.

The user "stranger" is refused, and "slow" never gets past the password. Each run adds its arguments
to the file "logins", and holds the lock "ssh.journal" for as long as it lives.
"""

import contextlib
import json
import os
import socket
import sqlite3
import sys
import threading
import time
from pathlib import Path


def fail(*lines):
    print(*lines, sep="\n", file=sys.stderr, flush=True)
    os._exit(255)


def pass_requests(far):
    with contextlib.suppress(OSError):
        while data := sys.stdin.buffer.read1():
            far.sendall(data)
        far.shutdown(socket.SHUT_WR)


lock = sqlite3.connect("ssh.journal", timeout=180)
lock.execute("BEGIN EXCLUSIVE")
with Path("logins").open("a") as logins:
    print(json.dumps(sys.argv[1:]), file=logins)
if sys.argv[-1].startswith("stranger@") or Path("banned").exists():
    fail(f"{sys.argv[-1]}: Permission denied (publickey).")
if sys.argv[-1].startswith("slow@"):
    time.sleep(600)

print('Authenticated to box (via proxy) using "publickey".', file=sys.stderr, flush=True)
try:
    server = socket.create_connection(sys.argv[sys.argv.index("-W") + 1].split(":"))
except OSError:
    fail("channel 0: open failed: connect failed: Connection refused", "stdio forwarding failed")
threading.Thread(target=pass_requests, args=[server], daemon=True).start()
with contextlib.suppress(OSError):
    while answer := server.recv(1 << 16):
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()
os._exit(0)
