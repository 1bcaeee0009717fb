"""Starts throng-server with chosen settings, and reads what it tells an operator."""

import contextlib
import http.client
import json
from pathlib import Path

from programs import PATIENCE_SECONDS, SERVER, THRONG, Program
from prometheus_client.parser import text_string_to_metric_families

ANY_PORT = "127.0.0.1:0"


def settings(*arguments, **variables):
    """Returns {name: (value, source)} as `throng-server check` prints it."""
    rows = Program(SERVER, **variables)("check", *arguments).splitlines()
    return {name: (value, source) for name, value, source in map(str.split, rows)}


def write_secret(path, content):
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
    Path(path).chmod(0o600)
    return path


def tokens_in(credentials):
    """Returns the full token and the watch-only one."""
    lines = (credentials / "tokens").read_text().splitlines()
    return [line.split()[0] for line in lines if not line.startswith("#")]


class Server:
    def __init__(self, process, log):
        self.process = process
        self.log = log
        ready = process.stdout.readline()
        assert ready.startswith("listening on "), log.read_text()
        self.address = ready.split()[-1]
        self.throng = Program(THRONG, THRONG_SERVER=self.address)
        self.http_address = self.event("serving")["http"]

    def events(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def event(self, message):
        return next(it for it in self.events() if it["message"].startswith(message))

    def request(self, path, method="GET"):
        connection = http.client.HTTPConnection(self.http_address, timeout=PATIENCE_SECONDS)
        with contextlib.closing(connection):
            connection.request(method, path)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def metrics(self):
        """Returns {name: sample}, as Prometheus's own client library reads the page."""
        status, page = self.request("/metrics")
        assert status == 200
        families = text_string_to_metric_families(page)
        return {sample.name: sample for family in families for sample in family.samples}

    def stop(self):
        self.process.terminate()
        assert self.process.wait(PATIENCE_SECONDS) == 0, self.log.read_text()


@contextlib.contextmanager
def serving(*arguments, **variables):
    log = Path("server.log")
    fixed = ("--listen", ANY_PORT, "--http-listen", ANY_PORT, "--log-format", "json")
    with (
        log.open("w") as file,
        Program(SERVER, **variables).background(*fixed, *arguments, stderr=file) as process,
    ):
        yield Server(process, log)
