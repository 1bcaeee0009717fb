"""Writes docs/api.md from the protos' descriptors and comments."""

import re
from collections.abc import Iterable, Iterator, Sequence

from google.protobuf import descriptor_pb2 as pb

Field = pb.FieldDescriptorProto
# Where a declaration is, as protoc says it: field numbers and indices from the file down.
Location = tuple[int, ...]

PREFACE = """\
# API reference

<!-- Generated from proto/throng/v1 by scripts/update-docs. Edit the protos instead. -->

The gRPC package `throng.v1`. [Calls with grpcurl](grpcurl.md) has examples."""


def api_reference(files: Sequence[pb.FileDescriptorProto]) -> str:
    blocks = [PREFACE, *(block for file in files for block in FilePage(file).blocks())]
    return "\n\n".join(filter(None, blocks)) + "\n"


class FilePage:
    """The part of the page for one .proto file."""

    def __init__(self, file: pb.FileDescriptorProto) -> None:
        self._file = file
        self._comments = {
            tuple(it.path): it.leading_comments for it in file.source_code_info.location
        }

    def blocks(self) -> Iterator[str]:
        file = self._file
        yield f"## {file.name.rpartition('/')[2]}"
        yield self._comment((12,))  # The comment above `syntax`.
        for index, service in enumerate(file.service):
            yield from self._service(service, (file.SERVICE_FIELD_NUMBER, index))
        for index, message in enumerate(file.message_type):
            yield from self._message(message, "", (file.MESSAGE_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(file.enum_type):
            yield from self._enum(enum, "", (file.ENUM_TYPE_FIELD_NUMBER, index))

    def _service(self, service: pb.ServiceDescriptorProto, at: Location) -> Iterator[str]:
        yield f"### {service.name}"
        yield self._comment(at)
        rows = (
            (
                f"`{method.name}`",
                "stream " * method.client_streaming + link(method.input_type, "request"),
                "stream " * method.server_streaming + link(method.output_type, "response"),
                self._comment((*at, service.METHOD_FIELD_NUMBER, index)),
            )
            for index, method in enumerate(service.method)
        )
        yield table(("Call", "Takes", "Returns", "Meaning"), rows)

    def _message(self, message: pb.DescriptorProto, scope: str, at: Location) -> Iterator[str]:
        if message.options.map_entry:
            return
        yield f"### {scope}{message.name}"
        yield self._comment(at)
        rows = (
            (
                f"`{field.name}`",
                str(field.number),
                field_type(field, message),
                self._comment((*at, message.FIELD_FIELD_NUMBER, index)),
            )
            for index, field in enumerate(message.field)
        )
        if message.field:
            yield table(("Field", "Number", "Type", "Meaning"), rows)
        inner = f"{scope}{message.name}."
        for index, nested in enumerate(message.nested_type):
            yield from self._message(nested, inner, (*at, message.NESTED_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(message.enum_type):
            yield from self._enum(enum, inner, (*at, message.ENUM_TYPE_FIELD_NUMBER, index))

    def _enum(self, enum: pb.EnumDescriptorProto, scope: str, at: Location) -> Iterator[str]:
        yield f"### {scope}{enum.name}"
        yield self._comment(at)
        rows = (
            (f"`{it.name}`", str(it.number), self._comment((*at, enum.VALUE_FIELD_NUMBER, index)))
            for index, it in enumerate(enum.value)
        )
        yield table(("Value", "Number", "Meaning"), rows)

    def _comment(self, at: Location) -> str:
        text = re.sub(r"(?m)^ ", "", self._comments.get(at, "")).strip()
        # Outside code spans, these would be taken for markup.
        return re.sub(r"`[^`]*`|([<*])", lambda it: f"\\{it[1]}" if it[1] else it[0], text)


def field_type(field: Field, message: pb.DescriptorProto) -> str:
    for nested in message.nested_type:
        if nested.options.map_entry and field.type_name.endswith(f".{nested.name}"):
            key, value = (field_type(it, nested) for it in nested.field)
            return f"map of {key} to {value}"
    scalar = Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    name = link(field.type_name) if field.type_name else scalar
    if field.label == Field.LABEL_REPEATED:
        return f"list of {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
    return name


def link(type_name: str, text: str = "") -> str:
    if not type_name.startswith(".throng.v1."):
        return f"`{type_name[1:]}`"
    name = type_name.removeprefix(".throng.v1.")
    return f"[{text or name}](#{name.replace('.', '').lower()})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
