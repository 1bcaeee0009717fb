"""The files that are made from the protos."""

import re
import sys

from support import ROOT, run


def test_the_messages_and_the_api_reference_are_current():
    assert run(sys.executable, ROOT / "scripts/update-docs", "--protos", "--check").stdout == ""


def test_the_reference_has_every_call_and_no_broken_link():
    page = (ROOT / "docs/api.md").read_text()
    calls = re.findall(r"rpc (\w+)\(", (ROOT / "proto/throng/v1/service.proto").read_text())
    assert re.findall(r"^\| `(\w+)` \| (?:stream )?\[request\]", page, re.MULTILINE) == calls
    anchors = {title.replace(".", "").lower() for title in re.findall(r"### (.*)", page)}
    assert set(re.findall(r"\]\(#(\w+)\)", page)) <= anchors
