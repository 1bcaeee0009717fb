"""Makes the files that follow from the protos: the API reference and the Python messages."""

import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from lib.api_reference import api_reference

# The messages are kept in the repository, so that installing the package needs no protoc. This
# version's output works on every runtime since, and a newer one's would not work on Debian 12's.
PROTOC_VERSION = "libprotoc 3.21."
PYTHON_PACKAGE = Path("client/python")
# In the order of the reference.
PROTOS = ["service", "scene", "camera", "simulation", "view", "watch", "model"]
SERVER_ONLY = {"checkpoint", "manifest", "translator"}


def files_from_protos(root: Path) -> dict[Path, str]:
    """Returns the contents that each generated file should have."""
    version = subprocess.check_output(["protoc", "--version"], encoding="utf-8").strip()
    if not version.startswith(PROTOC_VERSION):
        sys.exit(f"update-docs: protoc must be Debian 12's, {PROTOC_VERSION}x, not {version}")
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
    ordered = sorted(described, key=lambda file: protos.index(file.name))
    return files | {root / "docs/api.md": api_reference(ordered)}
