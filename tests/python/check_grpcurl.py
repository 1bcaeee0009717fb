"""For scripts/check-python: the commands of docs/grpcurl.md, which need grpcurl and jq."""

import os

from support import code_blocks, run


def test_the_page_runs_and_its_files_agree(client):
    commands = "\n".join(code_blocks("grpcurl.md", "sh"))
    environment = os.environ | {"THRONG_SERVER": client.address}
    output = run("bash", "-euo", "pipefail", "-c", commands, env=environment).stdout
    assert client.simulations() == {}
    saved = client.create("demo.throng").hash()
    assert output.count(saved) == 2
    for scene in ("demo.toml", "demo.png"):
        assert client.create(scene).run_to_end().hash == saved
