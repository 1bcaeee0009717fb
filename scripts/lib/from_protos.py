"""Makes the files that follow from the protos: the API reference and the Python messages."""

import ast
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from lib.api_reference import api_reference

# The messages are kept in the repository, so that installing the package needs no protoc. This
# version's output works on every runtime since, and a newer one's would not work on older ones.
PROTOC_VERSION = "libprotoc 3.21."
PYTHON_PACKAGE = Path("client/python")
# In the order of the reference.
PROTOS = ["service", "scene", "camera", "simulation", "view", "watch", "model"]
SERVER_ONLY = {"checkpoint", "manifest", "translator"}
# The Python package needs these, but they are no part of the API.
INTERNAL = {"throng/v1/relay.proto"}


def descriptor_in(module: str) -> FileDescriptorProto | None:
    """What a generated module describes, which is the same from every version of protoc."""
    found = re.search(r"AddSerializedFile\((b'.*')\)", module)
    return FileDescriptorProto.FromString(ast.literal_eval(found[1])) if found else None


def check_protoc(messages: dict[Path, str]) -> dict[Path, str]:
    """Returns the messages if this is the protoc to write them. Any other only checks them."""
    version = subprocess.check_output(["protoc", "--version"], encoding="utf-8").strip()
    if version.startswith(PROTOC_VERSION):
        return messages
    for path, text in messages.items():
        if not path.exists() or descriptor_in(path.read_text("utf-8")) != descriptor_in(text):
            sys.exit(f"update-docs: {path} needs Debian's protoc, {PROTOC_VERSION}x, not {version}")
    return {}


def files_from_protos(root: Path) -> dict[Path, str]:
    """Returns the contents that each generated file should have."""
    stems = {path.stem for path in (root / "proto/throng/v1").glob("*.proto")} - SERVER_ONLY
    protos = [f"throng/v1/{stem}.proto" for stem in [*PROTOS, *sorted(stems - {*PROTOS})]]
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        options = [f"--python_out={out}", f"--pyi_out={out}", f"--descriptor_set_out={out}/set"]
        command = ["protoc", "--proto_path=.", "--include_source_info", *options, *protos]
        subprocess.run(command, cwd=root / "proto", check=True)
        files = {
            root / PYTHON_PACKAGE / path.relative_to(out): path.read_text(encoding="utf-8")
            for path in sorted(out.rglob("*_pb2.py*"))
        }
        described = FileDescriptorSet.FromString((out / "set").read_bytes()).file
    public = (file for file in described if file.name not in INTERNAL)
    ordered = sorted(public, key=lambda file: protos.index(file.name))
    return check_protoc(files) | {root / "docs/api.md": api_reference(ordered)}
