"""Scripts that get a real Ctrl-C, as does every other process of their terminal."""

import subprocess
import sys

from support import script

if sys.platform == "win32":
    _OWN_TERMINAL = {"creationflags": subprocess.CREATE_NO_WINDOW}
    # Whether a process ignores Ctrl-C is inherited.
    _LISTEN = "ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)"
    _PRESS = "ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)"
else:
    _OWN_TERMINAL = {"start_new_session": True}
    _LISTEN = ""
    _PRESS = "os.killpg(0, signal.SIGINT)"

_KEYBOARD = f"""
import ctypes, os, signal, threading, time
{_LISTEN}
signal.signal(signal.SIGINT, signal.default_int_handler)

def press_when_asked():
    while not os.path.exists("ctrl-c"):
        time.sleep(0.02)
    {_PRESS}

threading.Thread(target=press_when_asked, daemon=True).start()
"""


def script_in_terminal(code, *arguments):
    """Ctrl-C is pressed once the file "ctrl-c" exists."""
    return script(_KEYBOARD + code, *arguments, **_OWN_TERMINAL)
