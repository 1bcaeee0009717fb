"""The page's files, over HTTP."""

import gzip

import pytest
from programs import ROOT, THRONG

BUILT_PAGE = THRONG.parents[1] / "web/page"
TYPES = {
    "index.html": "text/html; charset=utf-8",
    "page.js": "text/javascript; charset=utf-8",
    "editor.js": "text/javascript; charset=utf-8",
    "icon.svg": "image/svg+xml",
    "licences.txt": "text/plain; charset=utf-8",
}


@pytest.mark.parametrize("name", TYPES)
def test_a_file_is_served_as_it_was_built(gateway, name):
    built = (BUILT_PAGE / name).read_bytes()
    plain = gateway.get(f"/{name}", Accept_Encoding="br, gzip;q=0")
    assert (plain.body, plain.headers["Content-Type"]) == (built, TYPES[name])
    packed = gateway.get(f"/{name}", Accept_Encoding="deflate, gzip, br")
    assert (gzip.decompress(packed.body), packed.headers["Content-Encoding"]) == (built, "gzip")


def test_the_page_comes_with_its_policies(gateway):
    page = gateway.get("/?from=a-chat")
    assert page.body == (ROOT / "client/web/public/index.html").read_bytes()
    assert page.headers["Content-Security-Policy"] == (
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data: blob:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    assert page.headers["X-Content-Type-Options"] == "nosniff"
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert page.headers["Cache-Control"] == "no-cache"


def test_one_connection_serves_several_requests_and_spares_what_is_cached(gateway):
    def ask(method, path, headers):
        connection.request(method, path, headers=headers)
        answer = connection.getresponse()
        assert not answer.will_close
        return answer.status, len(answer.read()) > 0

    known = {"If-None-Match": gateway.get().headers["ETag"]}
    with gateway.http() as connection:
        assert ask("GET", "/", known) == (304, False)
        assert ask("HEAD", "/", {}) == (200, False)
        assert ask("GET", "/icon.svg", known) == (200, True)


def test_nothing_else_is_served(gateway):
    for path in ("/widget.js", "/../page/index.html", "//index.html", "/socket/"):
        assert gateway.get(path).status == 404
    assert gateway.get(method="POST").status == 405
    assert gateway.get("/socket", Origin=gateway.origin).status == 400
